/* Prints a bus fare in cents: fare AGE ZONES */
#include <stdio.h>
#include <stdlib.h>

static int base(int zones)
{
    return 150 + 50 * zones;
}

static int fare(int age, int zones)
{
    if (age < 6)
        return 0;
    return base(zones);
}

int main(int argc, char **argv)
{
    if (argc != 3 || atoi(argv[2]) < 1)
        return 2;
    printf("%d\n", fare(atoi(argv[1]), atoi(argv[2])));
    return ferror(stdout);
}
