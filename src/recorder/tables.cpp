#include "recorder/tables.hpp"

namespace mpit::recording {

Sites::Sites(const Session &session)
    : count_(session.open("mpit.site.count")),
      address_(session.open("mpit.site.address")),
      function_(session.open("mpit.site.function")),
      object_type_(session.open("mpit.site.object_type")),
      columns_(session, "mpit.site."),
      function_names_(get_item_names(Variable::get_performance("mpit.mpi.function").datatype)) {}

void Sites::locate_new_sites() {
  const int count = count_.read().as<int>();
  if (count == std::ssize(offsets_)) return;
  const Value addresses = address_.read();
  for (auto row = static_cast<int>(offsets_.size()); row < count; row++) {
    offsets_.push_back(modules_.locate(addresses.as<std::uintptr_t>(row)));
  }
}

void Sites::add_to(schema::Snapshot &snapshot) {
  locate_new_sites();
  modules_.add_to(snapshot);
  snapshot.sites = columns_.read_rows(static_cast<int>(offsets_.size()));
  const Value functions = function_.read(), object_types = object_type_.read();
  for (int row = 0; schema::Site &site : snapshot.sites) {
    site.id = row;
    site.function = function_names_.at(functions.as<int>(row));
    site.object = get_object_type_name(object_types.as<int>(row));
    site.module = offsets_[row].module;
    site.offset = offsets_[row].offset;
    row++;
  }
}

}  // namespace mpit::recording
