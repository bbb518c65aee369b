/* Loads two libraries in turn, by relative paths, at one address. -DWORK=name makes a library. */
#include <dlfcn.h>
#include <time.h>
#include <unistd.h>

#ifdef WORK
void WORK(clock_t milliseconds)
{
    for (clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;)
        for (volatile int i = 0; i < 1000000; i++) {
        }
}
#else
static void run(const char *path, const char *name, clock_t milliseconds)
{
    void *library = dlopen(path, RTLD_NOW);
    ((void (*)(clock_t))dlsym(library, name))(milliseconds);
    dlclose(library);
}

int main(void)
{
    if (chdir("libraries") != 0)
        return 1;
    run("./one.so", "one", 50);
    run("./two.so", "two", 300);
    run("./one.so", "one", 50);
    return 0;
}
#endif
