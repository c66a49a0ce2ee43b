// A data race on a counter. Only TSan makes this program fail.
#include <thread>

#include "measurement/base/shared_value.hpp"

int main() {
  mpit::measurement::Counter counter;
  const std::jthread other{[&] { counter.add(); }};
  counter.add();
}
