/* The CSV of single bursts that --bursts writes. See docs/formats.md. */
#pragma once

#include "base/output.h"
#include "roofline/roofline.h"

MUST_CHECK bool listing_write(const Roofline *roofline, Output *output, GError **error);
