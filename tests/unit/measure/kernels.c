/* A rate is right only if its kernel does the work that it is credited with. */
#include "measure/kernels.h"

#include "fixture.h"

enum {
    LINE_BYTES = 64,
    DATA_BYTES = 12 * KERNEL_UNIT_BYTES, /* suits every ratio */
    MARK = 0x5a,
};

static void check_stores(const Form *form, size_t which)
{
    static _Alignas(LINE_BYTES) char data[DATA_BYTES + LINE_BYTES];
    Ratio ratio = kernel_ratios[which];
    memset(data, 0, sizeof data);
    memset(data, MARK, (size_t)form->operand_bytes);
    form->memory[which](data, DATA_BYTES, 3);
    for (int i = form->operand_bytes; i < (int)sizeof data; i++) {
        bool is_stored =
            i < DATA_BYTES && i / LINE_BYTES % MAX(ratio.loads, ratio.stores) < ratio.stores;
        if (data[i] != (is_stored ? MARK : 0))
            cr_assert_fail("%s %d:%d at byte %d", form->isa, ratio.loads, ratio.stores, i);
    }
}

Test(kernels, stores_fill_their_share_of_the_lines_and_nothing_else)
{
    Form forms[KERNEL_FORMS_MAX];
    size_t count = kernel_list_forms(forms);
    for (size_t i = 0; i < count; i++)
        for (size_t which = 0; which < KERNEL_RATIO_COUNT; which++)
            check_stores(&forms[i], which);
}

/* Gives what one accumulator gains, in every lane, from an operand of 3. */
static double gain(const Form *form, ArithmeticKernel kernel, size_t passes)
{
    _Alignas(LINE_BYTES) union {
        double doubles[16];
        float floats[32];
    } operand = {0};
    bool is_double = form->element_bytes == sizeof(double);
    int lanes = form->operand_bytes / form->element_bytes;
    for (int i = 0; i < lanes; i++) {
        if (is_double)
            operand.doubles[i] = 3;
        else
            operand.floats[i] = 3;
    }
    kernel(&operand, passes);
    double first = is_double ? operand.doubles[lanes] : operand.floats[lanes];
    double last = is_double ? operand.doubles[2 * lanes - 1] : operand.floats[2 * lanes - 1];
    cr_assert_eq(first, last, "%s %s", form->isa, form->precision);
    return first - 3;
}

Test(kernels, arithmetic_works_on_every_lane_in_its_precision)
{
    Form forms[KERNEL_FORMS_MAX];
    size_t count = kernel_list_forms(forms);
    for (size_t i = 0; i < count; i++) {
        const Form *form = &forms[i];
        /* A pass has four instructions for each accumulator. */
        cr_assert_eq(gain(form, form->add, 10), 40 * 3);
        cr_assert_eq(gain(form, form->peak, 10),
                     form->peak_flops_per_element == 2 ? 40 * 9 : 40 * 3);
    }
}

Test(kernels, the_division_kernel_divides_numbers_that_are_not_round)
{
    Form forms[KERNEL_FORMS_MAX];
    if (kernel_list_forms(forms) == 0)
        cr_skip_test("no kernels for this architecture");
    double operand[2] = {0};
    kernel_issue(operand, 4);
    kernel_divide(operand, 2);
    cr_assert_eq(operand[1], G_PI / G_E);
}
