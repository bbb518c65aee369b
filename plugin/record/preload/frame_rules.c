/* The format is that of DWARF 5, section 6.4, and of the Linux Standard Base's exception frames. */
#include "record/preload/frame_rules.h"

#include <string.h>

/* DW_CFA_*. The first three keep an operand in their low six bits. */
enum {
    CFA_ADVANCE = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    CFA_NOP = 0,
    CFA_ADVANCE_1 = 2,
    CFA_ADVANCE_2,
    CFA_ADVANCE_4,
    CFA_OFFSET_EXTENDED,
    CFA_RESTORE_EXTENDED,
    CFA_UNDEFINED,
    CFA_SAME_VALUE,
    CFA_REGISTER,
    CFA_REMEMBER_STATE,
    CFA_RESTORE_STATE,
    CFA_DEF_CFA,
    CFA_DEF_CFA_REGISTER,
    CFA_DEF_CFA_OFFSET,
    CFA_DEF_CFA_EXPRESSION,
    CFA_EXPRESSION,
    CFA_OFFSET_EXTENDED_SIGNED,
    CFA_NEGATE_RA_STATE = 0x2d,
    CFA_ARGS_SIZE,
};

enum {
    OP_DEREF = 0x06,
    OP_BREG0 = 0x70,
    REMEMBERED_MAX = 2,
};

/* A description's common part, and the running of its instructions. */
typedef struct {
    const uint8_t *at;
    int64_t code_factor, data_factor, return_column;
    int address_bytes;
    bool has_augmentation;
    FrameRules *rules, initial, remembered[REMEMBERED_MAX];
    int remembered_count;
    Rule ignored; /* for the registers that no caller is found by */
} Program;

static uint64_t read_fixed(Program *program, int bytes)
{
    union {
        uint8_t one;
        uint16_t two;
        uint32_t four;
        uint64_t eight;
    } value;
    memcpy(&value, program->at, (size_t)bytes);
    program->at += bytes;
    return bytes == 1 ? value.one : bytes == 2 ? value.two : bytes == 4 ? value.four : value.eight;
}

static int64_t read_leb128(Program *program, bool is_signed)
{
    uint64_t bits = 0;
    int shift = 0;
    uint8_t byte;
    do {
        byte = *program->at++;
        bits |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 64);
    return (int64_t)(is_signed && byte & 0x40 && shift < 64 ? bits | UINT64_MAX << shift : bits);
}

static int64_t read_unsigned(Program *program)
{
    return read_leb128(program, false);
}

/* Of an address in one of the DW_EH_PE encodings. */
static int encoded_bytes(uint8_t encoding)
{
    int size = encoding & 7;
    return size >= 2 && size <= 4 ? 1 << (size - 1) : (int)sizeof(void *);
}

static Rule *rule_of(Program *program, FrameRules *rules, int64_t column)
{
    if (column == program->return_column)
        return &rules->registers[REGISTER_RETURN];
    return (uint64_t)column < REGISTER_RETURN ? &rules->registers[column] : &program->ignored;
}

static Rule from_register(const Program *program, RuleKind kind, int64_t column, int64_t offset)
{
    bool is_return = column == program->return_column;
    if (!is_return && (uint64_t)column >= REGISTER_RETURN)
        return (Rule){RULE_UNKNOWN};
    return (Rule){kind, is_return ? REGISTER_RETURN : column, (int32_t)offset};
}

/* Compilers write one form, a register plus an offset, for frames that align the stack. */
static Rule read_expression(Program *program, bool is_frame)
{
    int64_t length = read_unsigned(program);
    const uint8_t *end = program->at + length;
    int column = *program->at++ - OP_BREG0;
    int64_t offset = read_leb128(program, true);
    bool is_known = program->at + is_frame == end && (!is_frame || *program->at == OP_DEREF);
    program->at = end;
    return from_register(program, is_known ? RULE_STORED : RULE_UNKNOWN, column, offset);
}

static Rule read_offset(Program *program, bool is_signed)
{
    int64_t offset = read_leb128(program, is_signed) * program->data_factor;
    return (Rule){RULE_STORED, BASE_FRAME, (int32_t)offset};
}

/* Runs an instruction whose first operand is a register. */
static bool change_register(Program *program, int code, int64_t column)
{
    FrameRules *rules = program->rules;
    Rule *rule = rule_of(program, rules, column);
    switch (code) {
    case CFA_OFFSET:
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SIGNED:
        *rule = read_offset(program, code == CFA_OFFSET_EXTENDED_SIGNED);
        return true;
    case CFA_RESTORE:
    case CFA_RESTORE_EXTENDED:
        *rule = *rule_of(program, &program->initial, column);
        return true;
    case CFA_UNDEFINED:
    case CFA_SAME_VALUE:
        *rule = (Rule){code == CFA_UNDEFINED ? RULE_UNKNOWN : RULE_UNCHANGED};
        return true;
    case CFA_REGISTER:
        *rule = from_register(program, RULE_SUM, read_unsigned(program), 0);
        return true;
    case CFA_EXPRESSION:
        *rule = read_expression(program, false);
        return true;
    case CFA_DEF_CFA:
        rules->frame = from_register(program, RULE_SUM, column, read_unsigned(program));
        return true;
    case CFA_DEF_CFA_REGISTER:
        rules->frame = from_register(program, RULE_SUM, column, rules->frame.offset);
        return true;
    default:
        return false;
    }
}

static bool change_rules(Program *program, int code)
{
    switch (code) {
    case CFA_NOP:
    case CFA_NEGATE_RA_STATE:
        return true;
    case CFA_ARGS_SIZE:
        read_unsigned(program);
        return true;
    case CFA_DEF_CFA_OFFSET:
        program->rules->frame.offset = (int32_t)read_unsigned(program);
        return true;
    case CFA_DEF_CFA_EXPRESSION:
        program->rules->frame = read_expression(program, true);
        return true;
    case CFA_REMEMBER_STATE:
        if (program->remembered_count == REMEMBERED_MAX)
            return false;
        program->remembered[program->remembered_count++] = *program->rules;
        return true;
    case CFA_RESTORE_STATE:
        if (program->remembered_count == 0)
            return false;
        *program->rules = program->remembered[--program->remembered_count];
        return true;
    case CFA_OFFSET ... UINT8_MAX:
        return change_register(program, code & 0xc0, code & 0x3f);
    default:
        return change_register(program, code, read_unsigned(program));
    }
}

/* Runs the instructions up to `end` that apply `offset` bytes into the function. */
static bool run(Program *program, const uint8_t *end, int64_t offset)
{
    while (program->at < end && offset >= 0) {
        int code = *program->at++;
        if ((code & 0xc0) == CFA_ADVANCE)
            offset -= (code & 0x3f) * program->code_factor;
        else if (code >= CFA_ADVANCE_1 && code <= CFA_ADVANCE_4)
            offset -=
                (int64_t)read_fixed(program, 1 << (code - CFA_ADVANCE_1)) * program->code_factor;
        else if (!change_rules(program, code))
            return false;
    }
    return true;
}

static void read_augmentation(Program *program, const char *letters)
{
    int64_t length = read_unsigned(program);
    const uint8_t *end = program->at + length;
    for (; *letters; letters++) {
        uint8_t encoding = strchr("RPL", *letters) ? *program->at++ : 0;
        if (*letters == 'R')
            program->address_bytes = encoded_bytes(encoding);
        if (*letters == 'P')
            program->at += encoded_bytes(encoding);
        program->rules->is_signal |= *letters == 'S';
    }
    program->at = end;
}

/* Runs the entry that several functions have in common. */
static bool run_common_entry(Program *program)
{
    uint64_t length = read_fixed(program, 4);
    const uint8_t *end = program->at + length;
    program->at += 4;
    int version = *program->at++;
    const char *letters = (const char *)program->at;
    program->at += strlen(letters) + 1;
    program->code_factor = read_unsigned(program);
    program->data_factor = read_leb128(program, true);
    program->return_column = version == 1 ? *program->at++ : read_unsigned(program);
    program->has_augmentation = *letters == 'z';
    if (program->has_augmentation)
        read_augmentation(program, letters + 1);
    return length < UINT32_MAX && (program->has_augmentation || !*letters) && run(program, end, 0);
}

typedef struct {
    uint8_t version, frames_encoding, count_encoding, table_encoding;
    int32_t frames;
    uint32_t count;
    struct IndexRow {
        int32_t function, description; /* counted from the index's own address */
    } rows[];
} Index;

/* The last function that begins at or before `address`, or NULL. */
static const struct IndexRow *find_row(const Index *index, uintptr_t address)
{
    static const uint8_t as_linkers_write_it[] = {1, 0x1b, 0x03, 0x3b};
    if (!index || memcmp(index, as_linkers_write_it, sizeof as_linkers_write_it) != 0)
        return NULL;
    uint32_t low = 0;
    for (uint32_t high = index->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if ((uintptr_t)index + index->rows[middle].function <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &index->rows[low - 1] : NULL;
}

bool frame_rules_find(const uint8_t *index, uintptr_t address, FrameRules *rules)
{
    const struct IndexRow *row = find_row((const Index *)index, address);
    if (!row)
        return false;
    *rules = (FrameRules){.frame = {RULE_UNKNOWN}};
    Program program = {index + row->description, .address_bytes = sizeof(void *), .rules = rules};
    uint64_t length = read_fixed(&program, 4);
    const uint8_t *description = program.at;
    program.at = description - read_fixed(&program, 4);
    if (length == UINT32_MAX || !run_common_entry(&program))
        return false;
    program.initial = *rules;
    program.at = description + 4 + program.address_bytes;
    uint64_t offset = address - (uintptr_t)(index + row->function);
    if (offset >= read_fixed(&program, program.address_bytes))
        return false;
    int64_t skipped = program.has_augmentation ? read_unsigned(&program) : 0;
    program.at += skipped;
    return run(&program, description + length, (int64_t)offset);
}
