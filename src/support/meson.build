# Sources, not a library: each installed library has its own private copy.
support_sources = files('biased_lock.cpp')
clock_source = files('clock.cpp')
