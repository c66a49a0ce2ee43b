#pragma once

namespace mpit::adapter {

/// Adds the null handles and the predefined objects to their tables. Throws std::bad_alloc.
void add_predefined_objects();

}  // namespace mpit::adapter
