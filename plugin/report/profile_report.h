/* A profile as a table and as folded stacks. */
#pragma once

#include "analysis/profile.h"
#include "base/facts.h"
#include "base/table.h"

/*
 * The first regions, by exclusive time. CSV and JSON always have the counters, and people see them
 * if `shows_counters`. The profile must outlive the table.
 */
Table *profile_table(const Profile *profile, bool shows_counters, size_t rows_max);
Facts *profile_facts(const Profile *profile);
/* A line "outer;inner NANOSECONDS" for each stack, as flame graph tools read it. */
void profile_write_folded(const Profile *profile, GString *out);
