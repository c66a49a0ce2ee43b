#include "core/storage/storage.hpp"

namespace mpit::core {

int Storage::open() {
  if (variable.delegate) {
    const int code =
        call_provider(variable.delegate->open, variable.context, object, &handle, &count);
    if (code) return code;
  } else if (variable.count_of) {
    translate_exceptions([&] { return count = variable.count_of(variable.context, object); });
  }
  if (count >= 0) return MPIT_SUCCESS;
  close();
  return MPIT_ERR_INVALIDVAR;
}

void Storage::close() const {
  if (variable.delegate) invoke_callback(variable.delegate->close, variable.context, handle);
}

[[gnu::flatten]] int Storage::read(ToolApi api, void *buffer) const {
  const auto export_value = [&](const Elements &elements) {
    return Converter(variable, api).export_value(count, elements, buffer);
  };
  if (count == 1 || variable.has_callback()) return with_elements(export_value);
  const GlobalLock lock;  // Makes the read atomic with respect to another tool's write.
  return with_elements(export_value);
}

int Storage::write(ToolApi api, const void *buffer) const {
  const Converter converter(variable, api);
  if (!converter.accepts(count, buffer)) return MPIT_ERR_INVALID;
  Scratch scratch;
  std::byte *elements = scratch.allocate(size());
  if (!elements) return MPIT_ERR_MEMORY;
  converter.import_all(count, buffer, elements);
  return store(elements);
}

int Storage::store(const std::byte *elements) const {
  if (variable.delegate)
    return call_provider(variable.delegate->write, variable.context, handle, elements);
  if (variable.set)
    if (const int code = call_provider(variable.set, variable.context, object, elements))
      return code;
  if (!variable.has_memory()) return MPIT_SUCCESS;
  const Elements value(variable, elements);
  const GlobalLock lock;
  for (int i = 0; i < count; ++i)
    store_element(variable.storage, memory() + variable.stride * i, value(i));
  return MPIT_SUCCESS;
}

}  // namespace mpit::core
