#include <math.h>

/* The temperature at X, from 0 to 1, along the hot edge. */
double edge_temperature(double x)
{
    return 100 * sin(acos(-1) * x);
}
