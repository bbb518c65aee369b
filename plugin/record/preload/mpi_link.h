/* Hands MPI calls to the recorder's MPI module, which is loaded only where MPI is used. */
#pragma once

#include "record/preload/binding.h"

/* Makes the call, which has FEW_WORDS words, and returns its result. */
int mpi_link_call(const Binding *binding, Word *words, uintptr_t caller);
