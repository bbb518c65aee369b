#include "run/names.h"

#include <criterion/criterion.h>

static void assert_name(char *name, const char *expected)
{
    cr_assert_str_eq(name, expected);
    g_free(name);
}

Test(names, of_functions_are_as_in_the_source)
{
    assert_name(name_of_function("__mesh_..refine [__mesh_tools_MOD_refine]"),
                "mesh_tools::refine");
    assert_name(name_of_function("mesh_mp_refine_"), "mesh::refine");
    assert_name(name_of_function("_QMmeshPrefine"), "mesh::refine");
    assert_name(name_of_function("__mesh_MOD_refine._omp_fn.0 (m.f90:3)"),
                "mesh::refine._omp_fn.0 (m.f90:3)");
    assert_name(name_of_function("_ZN4Mesh6refineEi"), "Mesh::refine(int)");
    assert_name(name_of_function("__GI___libc_malloc"), "__GI___libc_malloc");
    assert_name(name_of_function("dgemm_"), "dgemm_");
}

Test(names, of_lines_are_file_and_number_in_every_release)
{
    assert_name(name_of_line("149 (balance.F90, app)"), "balance.F90:149");
    assert_name(name_of_line("balance.F90:149 [balance.F90:149, app]"), "balance.F90:149");
    assert_name(name_of_line("bala..:149 [balance.F90:149, app]"), "balance.F90:149");
    assert_name(name_of_line("End"), "End");
}

Test(names, keep_their_function_and_line_when_shortened)
{
    const char *name = "app::Mesh<double, 3>::refine(std::vector<int> const&) (mesh.cc:120)";
    assert_name(name_shortened(name, 80), name);
    assert_name(name_shortened(name, 40), "app::Mesh::refine (mesh.cc:120)");
    assert_name(name_shortened(name, 24), "refine (mesh.cc:120)");
    assert_name(name_shortened(name, 12), "refine:120");
    assert_name(name_shortened("a_very_long_function_name (a.c:7)", 14), "a_ver.._name:7");
    assert_name(name_shortened("(outside or unknown)", 20), "(outside or unknown)");
}
