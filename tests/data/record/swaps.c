/* Loads two libraries in turn, by relative paths, at one address. -DWORK=name makes a library. */
#include <dlfcn.h>
#include <unistd.h>

#ifdef WORK
/* It reads no clock: on a busy machine that can keep a thread off the CPU at every tick. */
void WORK(long trips)
{
    for (volatile long i = 0; i < trips; i++) {
    }
}
#else
static void run(const char *path, const char *name, long millions)
{
    void *library = dlopen(path, RTLD_NOW);
    ((void (*)(long))dlsym(library, name))(millions * 1000000);
    dlclose(library);
}

int main(void)
{
    if (chdir("libraries") != 0)
        return 1;
    run("./one.so", "one", 200);
    run("./two.so", "two", 1200);
    run("./one.so", "one", 200);
    return 0;
}
#endif
