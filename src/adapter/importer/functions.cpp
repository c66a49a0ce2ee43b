#include "adapter/importer/functions.hpp"

#include <cstring>
#include <utility>

namespace mpit::adapter::importer {
namespace {

template <class Narrow>
void widen(void *values, int count) {
  for (int i = count - 1; i >= 0; i--) {
    Narrow value{};
    std::memcpy(&value, static_cast<char *>(values) + i * sizeof value, sizeof value);
    static_cast<int *>(values)[i] = value;
  }
}

template <class Narrow>
void narrow(const void *values, void *narrowed, int count) {
  for (int i = 0; i < count; i++)
    static_cast<Narrow *>(narrowed)[i] = static_cast<Narrow>(static_cast<const int *>(values)[i]);
}

template <class T>
constexpr ValueType make_same_type(MPIT_Datatype datatype, const char *spelling) {
  return {datatype, spelling, sizeof(T), nullptr, nullptr};
}

template <class Narrow>
constexpr ValueType make_widened_type(MPIT_Datatype datatype) {
  return {datatype, "int", sizeof(int), widen<Narrow>, narrow<Narrow>};
}

}  // namespace

int translate_error(int code) {
  switch (code) {
    case MPI_T_ERR_MEMORY:
      return MPIT_ERR_MEMORY;
    case MPI_T_ERR_OUT_OF_HANDLES:
    case MPI_T_ERR_OUT_OF_SESSIONS:
      return MPIT_ERR_OUTOFHANDLES;
    case MPI_T_ERR_CVAR_SET_NOT_NOW:
      return MPIT_ERR_SETNOTNOW;
    case MPI_T_ERR_CVAR_SET_NEVER:
      return MPIT_ERR_SETNEVER;
    case MPI_T_ERR_PVAR_NO_STARTSTOP:
      return MPIT_ERR_NOSTARTSTOP;
    case MPI_T_ERR_PVAR_NO_WRITE:
      return MPIT_ERR_NOWRITE;
    case MPI_T_ERR_PVAR_NO_ATOMIC:
      return MPIT_ERR_NOATOMIC;
    case MPI_T_ERR_INVALID:
      return MPIT_ERR_INVALID;
    default:  // Everything was checked, so the library has withdrawn the variable.
      return MPIT_ERR_INVALIDVAR;
  }
}

const ValueType *find_value_type(MPI_Datatype datatype) {
  static constexpr ValueType int32 = make_same_type<int>(MPIT_INT, "int");
  static constexpr ValueType uint32 = make_same_type<unsigned>(MPIT_UNSIGNED, "unsigned");
  static constexpr ValueType int64 = make_same_type<long long>(MPIT_LONG_LONG, "long long");
  static constexpr ValueType uint64 = make_same_type<uint64_t>(MPIT_UNSIGNED_LONG_LONG, "uint64_t");
  static const std::pair<MPI_Datatype, ValueType> types[] = {
      {MPI_INT, int32},
      {MPI_INT32_T, int32},
      {MPI_UNSIGNED, uint32},
      {MPI_UINT32_T, uint32},
      {MPI_COUNT, int64},
      {MPI_INT64_T, int64},
      {MPI_LONG_LONG, int64},
      {MPI_UNSIGNED_LONG_LONG, uint64},
      {MPI_UINT64_T, uint64},
      {MPI_LONG, make_same_type<long>(MPIT_LONG, "long")},
      {MPI_AINT, make_same_type<long>(MPIT_LONG, "long")},
      {MPI_UNSIGNED_LONG, make_same_type<unsigned long>(MPIT_UNSIGNED_LONG, "unsigned long")},
      {MPI_DOUBLE, make_same_type<double>(MPIT_DOUBLE, "double")},
      {MPI_CHAR, make_same_type<char>(MPIT_CHAR, "char")},
      {MPI_C_BOOL, make_widened_type<bool>(MPIT_LOGICAL)},
      {MPI_BYTE, make_widened_type<uint8_t>(MPIT_INT)},
      {MPI_SHORT, make_widened_type<int16_t>(MPIT_INT)},
      {MPI_INT16_T, make_widened_type<int16_t>(MPIT_INT)},
      {MPI_UINT16_T, make_widened_type<uint16_t>(MPIT_INT)},
  };
  for (const auto &[known, type] : types)
    if (known == datatype) return &type;
  return nullptr;
}

Items read_items(const ToolFunctions &functions, MPI_T_enum enumeration) {
  Items items;
  int count = 0;
  Name name;
  if (enumeration == MPI_T_ENUM_NULL ||
      functions.enum_get_info(enumeration, &count, name.data, &name.length) != MPI_SUCCESS)
    return {};
  for (int i = 0; i < count; i++) {
    Name item;
    int value = 0;
    if (functions.enum_get_item(enumeration, i, &value, item.data, &item.length) != MPI_SUCCESS)
      return {};
    items.names.emplace_back(item.data);
    items.values.push_back(value);
  }
  return items;
}

}  // namespace mpit::adapter::importer
