/* Prints the number of days in a month: leap YEAR MONTH */
#include <stdio.h>
#include <stdlib.h>

#include "FaultSeeds.h"

static int is_leap(int year)
{
#ifndef F_AB_1
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
#else
    return year % 4 == 0 && year % 100 != 0;
#endif
}

static int days(int year, int month)
{
    if (month == 2)
        return is_leap(year) ? 29 : 28;
#ifndef F_AB_2
    return month <= 7 ? 30 + month % 2 : 31 - month % 2;
#else
    return month < 7 ? 30 + month % 2 : 31 - month % 2;
#endif
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    printf("%d\n", days(atoi(argv[1]), atoi(argv[2])));
    return 0;
}
