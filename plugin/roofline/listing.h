/* The CSV of single bursts that --bursts writes. See docs/formats.md. */
#pragma once

#include "roofline/roofline.h"

MUST_CHECK bool listing_save(const Roofline *roofline, const char *path, GError **error);
