#include "paraver/module/cxx.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace
{

/* The members of FunctionManagement<SemanticFunction>. */
struct Registry {
    std::vector<std::string> group_names;
    std::map<std::string, void *> by_name;
    std::vector<std::vector<void *>> groups;
};

} // namespace

CxxString cxx_string_new(const char *text)
{
    return text;
}

const char *cxx_string_text(const CxxString *string)
{
    return string->c_str();
}

char *cxx_string_get(CxxString (*method)(const void *), const void *object)
{
    return strdup(method(object).c_str());
}

void cxx_strings_insert(CxxStrings *strings, size_t position, const char *text)
{
    strings->insert(strings->begin() + std::min(position, strings->size()), text);
}

void *cxx_call_with_string(void *method, void *object, const char *text, int choice)
{
    return reinterpret_cast<void *(*)(void *, std::string, int)>(method)(object, text, choice);
}

void cxx_call_with_pair(void *method, void *object, const char *first, const char *second)
{
    std::pair<std::string, std::string> pair(first, second);
    reinterpret_cast<void (*)(void *, decltype(pair) &)>(method)(object, pair);
}

void *registry_find(void *registry, const char *name)
{
    const auto &by_name = static_cast<Registry *>(registry)->by_name;
    auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : found->second;
}

void registry_add(void *registry, const char *name, void *function, const void *neighbour)
{
    auto *members = static_cast<Registry *>(registry);
    members->by_name.emplace(name, function);
    for (auto &group : members->groups)
        if (std::find(group.begin(), group.end(), neighbour) != group.end())
            group.push_back(function);
}
