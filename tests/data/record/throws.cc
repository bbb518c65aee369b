// Several threads throw, so that samples find them inside the unwinder and the loader's lock.
#include <atomic>
#include <cstdio>
#include <stdexcept>
#include <thread>
#include <vector>

static std::atomic<int> caught;

__attribute__((noinline)) static void descend(int depth)
{
    std::vector<int> cleaned_up(10);
    if (depth == 0)
        throw std::runtime_error("bottom");
    descend(depth - 1);
}

static void throw_often()
{
    for (int i = 0; i < 3000; i++)
        try {
            descend(5);
        } catch (const std::exception &) {
            caught++;
        }
}

int main()
{
    std::thread first(throw_often), second(throw_often);
    throw_often();
    first.join();
    second.join();
    std::printf("%d\n", caught.load());
}
