#include "record/count/copy.h"

#include "record/count/block.h"
#include "record/count/tracing.h"

#include <string.h>

enum {
    /* Blocks that follow each other are copied together, so that they still fall through. */
    FOLLOWERS_MAX = 24,
    UNROLLED_MAX = 16,
    UNROLLED_INSTRUCTIONS = 96,
    LOOP_ALIGNMENT = 64,
    /* The most that a copy adds. */
    BYTES_A_BLOCK = 2048,
    BYTES_A_TRACED_INSTRUCTION = 192,
    MARKS_A_BLOCK = 192,
    MARKS_A_TRACED_INSTRUCTION = 8,
};

WatchedCalls watched_system_calls;

typedef struct {
    Emitter out;
    Copier *copier;
    Areas *areas;
    Block *block;
    Copy *copy;
    const Instruction *body, *last;
} Job;

static Mark mark_before(Block *block)
{
    return (Mark){.block = block, .kind = MARK_BEFORE, .first = NO_REGISTER, .second = NO_REGISTER};
}

static void stop_before(Job *job, const Instruction *instruction)
{
    emit_position(&job->out, MARK_INSIDE, instruction->address - job->block->address);
}

static bool flags_are_dead(const Job *job, uintptr_t address)
{
    const Mapping *mapping = &job->block->range->mapping;
    return flags_are_dead_at(address, mapping->begin, mapping->end);
}

/* Through a register, unless the flags may change. It borrows %rax if %rcx is not borrowed. */
static void add_to_counter(Job *job, int passes, bool may_change_flags)
{
    Emitter *out = &job->out;
    uint8_t *counter = (uint8_t *)job->copy->counter;
    int reg = may_change_flags ? NONE : out->mark.second == RCX ? RCX : RAX;
    if (reg == RAX)
        emit_borrow(out, RAX, NO_REGISTER);
    if (reg == NONE) {
        EMIT(out, 0x48, 0x83, 0x05); /* addq $passes, counter(%rip) */
        emit_relative(out, counter - 1);
        EMIT(out, passes);
    } else {
        emit_near_memory(out, OP_LOAD, reg, counter);
        emit_memory(out, OP_LEA, reg,
                    job->block->repeats ? (Address){reg, RCX, 1} : address_at(reg, passes));
        emit_near_memory(out, OP_STORE, reg, counter);
    }
    out->mark.uncounted = 0;
    emit_mark(out);
    chunk_write_dirtying(job->areas);
    if (reg == RAX)
        emit_give_back(out);
}

static bool is_indirect(const Instruction *last)
{
    return last->flow == FLOW_RETURN || last->stub_instructions ||
           ((last->flow == FLOW_JUMP || last->flow == FLOW_CALL) &&
            !last->zydis.raw.imm[0].is_relative);
}

static void copy_instruction(Job *job, const Instruction *instruction)
{
    Emitter *out = &job->out;
    if (out->mark.kind != MARK_RUN)
        emit_position(out, MARK_RUN, instruction->address - job->block->address);
    uint8_t *copied = out->area->at;
    emit_bytes(out, (const void *)instruction->address, instruction->zydis.length);
    if (!instruction->data)
        return;
    uint8_t *displacement_end = copied + instruction->zydis.raw.disp.offset + sizeof(int32_t);
    emit_patch(displacement_end, (uint8_t *)instruction->data - (out->area->at - displacement_end));
}

/*
 * Copies all but a last instruction that leaves the block, and adds `passes` to the counter. If
 * that needs a register and a look-up follows, it is left to the look-up, which borrows one anyway.
 */
static void copy_body(Job *job, int passes, Tracing *tracing)
{
    const Instruction *counted_at = job->last;
    while (counted_at >= job->body && !instruction_overwrites_flags(counted_at))
        counted_at--;
    if (passes && counted_at < job->body && !is_indirect(job->last))
        add_to_counter(job, passes,
                       !job->block->repeats && flags_are_dead(job, job->body->address));
    for (const Instruction *instruction = job->body; instruction <= job->last; instruction++) {
        if (tracing || (passes && instruction == counted_at))
            stop_before(job, instruction);
        if (tracing)
            tracing_add(tracing, instruction, job->last);
        if (passes && instruction == counted_at)
            add_to_counter(job, passes, true);
        if (instruction->flow == FLOW_PLAIN || instruction->flow == FLOW_REPEAT)
            copy_instruction(job, instruction);
    }
    if (job->last->flow != FLOW_PLAIN && job->last->flow != FLOW_REPEAT)
        stop_before(job, job->last);
}

/* Where a jump that ends at `end` should go, to reach the block's next address or its target. */
static const uint8_t *destination(Job *job, MarkKind kind, const uint8_t *end)
{
    uintptr_t address =
        kind == MARK_NEXT ? job->block->address + job->block->bytes : job->block->target;
    bool stays_in_range = mapping_holds(&job->block->range->mapping, address);
    const Block *known = stays_in_range ? block_find(job->copier, address) : NULL;
    const uint8_t *code = known ? known->copies[job->copier->kind].code : NULL;
    if (code && chunk_reaches(end, (uintptr_t)code))
        return code;
    Emitter stub = {&job->areas->stubs, mark_before(job->block)};
    code = stub.area->at;
    emit_position(&stub, kind, 0);
    emit_borrow(&stub, RAX, RCX);
    if (stays_in_range) {
        emit_request(&stub, REQUEST_LINK, end, address);
    } else {
        emit_constant(&stub, RAX, address);
        emit_look_up(&stub);
    }
    return code;
}

static void jump_out(Job *job, MarkKind kind)
{
    emit_position(&job->out, kind, 0);
    uint8_t *end = emit_jump(&job->out, NULL);
    emit_patch(end, destination(job, kind, end));
}

/* All but jrcxz and the loop instructions, which have only a short form and no opposite. */
static bool tests_flags_only(const Instruction *branch)
{
    return branch->zydis.opcode < 0xe0;
}

static uint8_t *emit_branch(Job *job, bool is_opposite)
{
    EMIT(&job->out, 0x0f, 0x80 | ((job->last->zydis.opcode & 0xf) ^ is_opposite));
    return emit_relative(&job->out, NULL);
}

static void copy_branch(Job *job)
{
    Emitter *out = &job->out;
    if (tests_flags_only(job->last)) {
        uint8_t *end = emit_branch(job, false);
        emit_patch(end, destination(job, MARK_TARGET, end));
        return;
    }
    emit_bytes(out, (const void *)job->last->address, job->last->zydis.length - 1);
    EMIT(out, 2);
    emit_position(out, MARK_NEXT, 0);
    EMIT(out, 0xeb, 5); /* over the next jump */
    jump_out(job, MARK_TARGET);
}

static void load_target(Job *job)
{
    Emitter *out = &job->out;
    const ZydisDecodedOperand *operand = &job->last->operands[0];
    emit_borrow(out, RAX, RCX);
    if (job->last->flow == FLOW_RETURN)
        EMIT(out, 0x58); /* pop %rax */
    else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        emit_memory(out, OP_LEA, RAX, address_at(general_register(operand->reg.value), 0));
    else if (job->last->data)
        emit_near_memory(out, OP_LOAD, RAX, (const void *)job->last->data);
    else
        emit_memory(out, OP_LOAD, RAX, address_of_operand(operand));
}

/* A call pushes the original return address, so the stack is always the program's own. */
static void copy_transfer(Job *job)
{
    Emitter *out = &job->out;
    bool is_direct = !is_indirect(job->last), calls = job->last->flow == FLOW_CALL;
    if (!is_direct)
        load_target(job);
    if (calls) {
        EMIT(out, 0xff, 0x35); /* push of 8 bytes that are kept among the stubs */
        emit_relative(out, job->areas->stubs.at);
        emit_bytes(&(Emitter){&job->areas->stubs}, &job->last->next, sizeof job->last->next);
    }
    if (is_direct) {
        jump_out(job, MARK_TARGET);
        return;
    }
    emit_position(out, MARK_IN_RAX, 0);
    if (out->mark.uncounted)
        add_to_counter(job, 1, false);
    emit_look_up(out);
}

/* The instruction overwrites %rcx and %r11, so they are free before it. */
static void copy_system_call(Job *job)
{
    Emitter *out = &job->out;
    EMIT(out, 0x0f, 0xb7, 0xc8); /* movzwl %ax, %ecx */
    emit_memory(out, OP_LOAD, R11, address_of_slot(SLOT_WATCHED));
    emit_memory(out, OP_LOAD_BYTE, RCX, (Address){R11, RCX, 1});
    EMIT(out, 0xe3, 0); /* jrcxz */
    uint8_t *watched = out->area->at;
    emit_borrow(out, RAX, RCX);
    uint8_t *request = emit_request(out, REQUEST_SYSTEM_CALL, NULL, job->last->address);
    watched[-1] = (uint8_t)(out->area->at - watched);
    memcpy(request, &out->area->at, REQUEST_KIND_SHIFT / 8);
    out->mark.first = out->mark.second = NO_REGISTER;
    emit_mark(out);
    emit_constant(out, RCX, job->last->next); /* as the original would leave it */
    emit_borrow(out, NO_REGISTER, RCX);
    EMIT(out, 0x0f, 0x05);
    emit_position(out, MARK_NEXT, 0);
    emit_give_back(out);
}

/* A short loop is unrolled and counted once. Each early exit adds the trips that it has made. */
static void copy_loop(Job *job)
{
    Emitter *out = &job->out;
    int trips = UNROLLED_INSTRUCTIONS / job->block->instruction_count;
    trips = trips > UNROLLED_MAX ? UNROLLED_MAX : trips ? trips : 1;
    uint8_t *exits[UNROLLED_MAX];
    emit_align(out, LOOP_ALIGNMENT);
    uint8_t *top = job->copy->code = out->area->at;
    for (int trip = 1; trip <= trips; trip++) {
        out->mark.uncounted = trip;
        stop_before(job, job->body);
        copy_body(job, trip == trips ? trips : 0, NULL);
        exits[trip - 1] = emit_branch(job, trip < trips);
    }
    emit_patch(exits[trips - 1], top);
    emit_position(out, MARK_NEXT, 0);
    bool may_change_flags = trips > 1 && flags_are_dead(job, job->last->next);
    for (int trip = 1; trip < trips; trip++) {
        uint8_t *past_exits = emit_jump(out, NULL);
        emit_patch(exits[trip - 1], out->area->at);
        exits[trip - 1] = past_exits;
        out->mark.uncounted = trip;
        emit_mark(out);
        add_to_counter(job, trip, may_change_flags);
    }
    for (int trip = 1; trip < trips; trip++)
        emit_patch(exits[trip - 1], out->area->at);
}

static void copy_once(Job *job)
{
    Tracing tracing;
    bool is_traced = job->copier->kind == COPY_TRACING && job->copy->counter &&
                     tracing_begin(&tracing, &job->out, job->copier, job->block);
    job->out.mark.uncounted = job->copy->counter != NULL;
    stop_before(job, job->body);
    copy_body(job, job->out.mark.uncounted, is_traced ? &tracing : NULL);
    if (job->last->flow == FLOW_BRANCH)
        copy_branch(job);
    else if (job->last->flow == FLOW_SYSTEM_CALL)
        copy_system_call(job);
    else if (job->last->flow != FLOW_PLAIN && job->last->flow != FLOW_REPEAT)
        copy_transfer(job);
}

static bool can_be_copied(const Job *job)
{
    for (const Instruction *instruction = job->body; instruction <= job->last; instruction++)
        if (instruction->flow == FLOW_NATIVE ||
            (instruction->data && !chunk_reaches(job->out.area->at, instruction->data)))
            return false;
    return job->block->instruction_count > 0;
}

/* Calls of the module are many, never wait, and soon come back. */
static void go_native(Job *job)
{
    if (mapping_holds(&count_process.module, job->block->address)) {
        emit_store_constant(&job->out, address_of_slot(SLOT_IN_COPY), 0);
        emit_far_jump(&job->out, job->block->address);
    } else {
        emit_borrow(&job->out, RAX, RCX);
        emit_request(&job->out, REQUEST_NATIVE, NULL, job->block->address);
    }
}

/* Returns whether the copy falls through at its end. */
static bool copy_one(Job *job, Block *block)
{
    block_decode(job->copier, block);
    job->block = block;
    job->copy = &block->copies[job->copier->kind];
    job->last = job->body + block->instruction_count - 1;
    job->out.mark = mark_before(block);
    emit_mark(&job->out);
    job->copy->code = job->out.area->at;
    if (!can_be_copied(job)) {
        go_native(job);
        return false;
    }
    if (block_is_counted(block))
        chunk_add_counter(job->areas, block, job->copy);
    if (block_loops(block) && tests_flags_only(job->last) && job->copy->counter &&
        job->copier->kind == COPY_PLAIN)
        copy_loop(job);
    else
        copy_once(job);
    return block->exits & COUNT_EXIT_NEXT && job->last->flow != FLOW_CALL;
}

static size_t bytes_needed(const Copier *copier, const Block *block)
{
    return BYTES_A_BLOCK + block->bytes * (block_loops(block) ? UNROLLED_MAX : 1) +
           copier->kind * block->instruction_count * BYTES_A_TRACED_INSTRUCTION;
}

static size_t marks_needed(const Copier *copier, const Block *block)
{
    return MARKS_A_BLOCK + copier->kind * block->instruction_count * MARKS_A_TRACED_INSTRUCTION;
}

static bool start_job(Job *job, Copier *copier, Block *block)
{
    Areas *areas = chunk_find_room(copier, block->address, bytes_needed(copier, block),
                                   marks_needed(copier, block));
    *job = (Job){.copier = copier, .areas = areas, .body = copier->body};
    job->out = (Emitter){areas ? &areas->code : NULL, mark_before(block)};
    return areas;
}

static void copy_with_followers(Job *job, Block *block)
{
    Copier *copier = job->copier;
    for (int count = 0; copy_one(job, block); count++) {
        uintptr_t next = block->address + block->bytes;
        bool goes_on = count < FOLLOWERS_MAX && copier->kind == COPY_PLAIN &&
                       mapping_holds(&block->range->mapping, next);
        block = goes_on ? block_get(copier, block->range, next) : NULL;
        if (!block || block->copies[copier->kind].code ||
            !chunk_has_room(job->areas, bytes_needed(copier, block), marks_needed(copier, block))) {
            jump_out(job, MARK_NEXT);
            return;
        }
    }
}

uint8_t *copy_block(Copier *copier, Block *block)
{
    Job job;
    if (!block->copies[copier->kind].code && start_job(&job, copier, block))
        copy_with_followers(&job, block);
    return block->copies[copier->kind].code;
}

/* Addresses with the same low bits share a place in the table, so each entry names the next. */
static void write_entry(Job *job, Block *block, Copy *copy)
{
    Emitter *out = &job->out;
    copy->entry = out->area->at;
    out->mark.first = RAX;
    out->mark.second = RCX;
    emit_position(out, MARK_IN_RAX, 0);
    emit_constant(out, RCX, -block->address);
    EMIT(out, 0x48, 0x8d, 0x0c, 0x01, 0xe3, 0); /* lea (%rcx,%rax), %rcx; jrcxz */
    uint8_t *differs = out->area->at;
    copy->next_entry = emit_far_jump(out, (uintptr_t)count_miss);
    differs[-1] = (uint8_t)(out->area->at - differs);
    emit_position(out, MARK_BEFORE, 0);
    emit_give_back(out);
    if (!copy->code)
        copy_with_followers(job, block);
    else if (chunk_reaches(out->area->at, (uintptr_t)copy->code))
        emit_jump(out, copy->code);
    else
        emit_far_jump(out, (uintptr_t)copy->code);
}

uint8_t *copy_block_for_look_ups(Copier *copier, Block *block)
{
    Copy *copy = &block->copies[copier->kind];
    Job job;
    if (!copy->entry && start_job(&job, copier, block))
        write_entry(&job, block, copy);
    if (!copy->entry)
        return NULL;
    copier_publish(copier, block);
    return copy->code;
}
