#include <stdio.h>

void mpit_start_tool(void) { printf("tool %d\n", NUMBER); }
