/* Loads the library that its first argument names, and runs its main on the arguments. */
#include <dlfcn.h>

int main(int argc, char **argv)
{
    return ((int (*)(int, char **))dlsym(dlopen(argv[1], RTLD_NOW), "main"))(argc, argv);
}
