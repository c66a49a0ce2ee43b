#pragma once

/// Runs the test cases that the command line selects, and returns the exit status.
int run_tests(int argc, char **argv);
