/* Prints a bus fare in cents: fare AGE ZONES */
#include <stdio.h>
#include <stdlib.h>

static int base(int zones)
{
    return 100 * zones;
}

static int fare(int age, int zones)
{
    return base(zones);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    printf("%d\n", fare(atoi(argv[1]), atoi(argv[2])));
    return 0;
}
