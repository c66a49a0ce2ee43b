/* The declarations of the standard's MPI_T events, for an mpi.h that lacks them. Include it through
 * <mpit/mpi.h> or <mpit/mpi_t.h>. The MPI standard returns each function's contract. */
#ifndef MPIT_MPI_T_EVENTS_H
#define MPIT_MPI_T_EVENTS_H

#ifdef __cplusplus
extern "C" {
#endif

#ifndef MPI_T_ERR_NOT_SUPPORTED
#define MPI_T_ERR_NOT_SUPPORTED (MPI_ERR_LASTCODE - 1)
#endif
#ifndef MPI_T_ERR_NOT_ACCESSIBLE
#define MPI_T_ERR_NOT_ACCESSIBLE (MPI_ERR_LASTCODE - 2)
#endif

typedef struct mpit_t_event_registration *MPI_T_event_registration;
typedef struct mpit_t_event_instance *MPI_T_event_instance;

typedef enum MPI_T_cb_safety {
  MPI_T_CB_REQUIRE_NONE,
  MPI_T_CB_REQUIRE_MPI_RESTRICTED,
  MPI_T_CB_REQUIRE_THREAD_SAFE,
  MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE
} MPI_T_cb_safety;

typedef enum MPI_T_source_order { MPI_T_SOURCE_ORDERED, MPI_T_SOURCE_UNORDERED } MPI_T_source_order;

typedef void MPI_T_event_cb_function(MPI_T_event_instance instance,
                                     MPI_T_event_registration registration, MPI_T_cb_safety safety,
                                     void *user_data);
typedef void MPI_T_event_free_cb_function(MPI_T_event_registration registration,
                                          MPI_T_cb_safety safety, void *user_data);
typedef void MPI_T_event_dropped_cb_function(MPI_Count count, MPI_T_event_registration registration,
                                             int source_index, MPI_T_cb_safety safety,
                                             void *user_data);

#define MPIT_T_DECLARE(name, ...) \
  int MPI_T_##name(__VA_ARGS__);  \
  int PMPI_T_##name(__VA_ARGS__)

MPIT_T_DECLARE(source_get_num, int *num);
MPIT_T_DECLARE(source_get_info, int index, char *name, int *name_len, char *desc, int *desc_len,
               MPI_T_source_order *ordering, MPI_Count *ticks_per_second, MPI_Count *max_ticks,
               MPI_Info *info);
MPIT_T_DECLARE(source_get_timestamp, int index, MPI_Count *timestamp);

MPIT_T_DECLARE(event_get_num, int *num);
MPIT_T_DECLARE(event_get_info, int index, char *name, int *name_len, int *verbosity,
               MPI_Datatype datatypes[], MPI_Aint displacements[], int *num_elements,
               MPI_T_enum *enumtype, MPI_Info *info, char *desc, int *desc_len, int *bind);
MPIT_T_DECLARE(event_get_index, const char *name, int *index);
MPIT_T_DECLARE(category_get_num_events, int index, int *num);
MPIT_T_DECLARE(category_get_events, int index, int len, int indices[]);

MPIT_T_DECLARE(event_handle_alloc, int index, void *obj_handle, MPI_Info info,
               MPI_T_event_registration *registration);
MPIT_T_DECLARE(event_handle_set_info, MPI_T_event_registration registration, MPI_Info info);
MPIT_T_DECLARE(event_handle_get_info, MPI_T_event_registration registration, MPI_Info *info);
MPIT_T_DECLARE(event_register_callback, MPI_T_event_registration registration,
               MPI_T_cb_safety safety, MPI_Info info, void *user_data,
               MPI_T_event_cb_function *callback);
MPIT_T_DECLARE(event_callback_set_info, MPI_T_event_registration registration,
               MPI_T_cb_safety safety, MPI_Info info);
MPIT_T_DECLARE(event_callback_get_info, MPI_T_event_registration registration,
               MPI_T_cb_safety safety, MPI_Info *info);
MPIT_T_DECLARE(event_set_dropped_handler, MPI_T_event_registration registration,
               MPI_T_event_dropped_cb_function *handler);
MPIT_T_DECLARE(event_handle_free, MPI_T_event_registration registration, void *user_data,
               MPI_T_event_free_cb_function *callback);

MPIT_T_DECLARE(event_read, MPI_T_event_instance instance, int element_index, void *buffer);
MPIT_T_DECLARE(event_copy, MPI_T_event_instance instance, void *buffer);
MPIT_T_DECLARE(event_get_timestamp, MPI_T_event_instance instance, MPI_Count *timestamp);
MPIT_T_DECLARE(event_get_source, MPI_T_event_instance instance, int *source_index);

#ifdef __cplusplus
}
#endif

#endif
