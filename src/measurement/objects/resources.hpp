// Objects as the resources that tools see.
#pragma once

#include <cstddef>

namespace mpit::measurement {

/// The sizes of the MPI library's handles, in bytes.
struct HandleSizes {
  size_t file, other;
};

/// Initialises the object tables, and makes mpit the owner of the process's resources.
void initialize_objects(HandleSizes sizes);

}  // namespace mpit::measurement
