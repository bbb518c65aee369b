/* The bytes of a file or pipe, inflated if they are gzip. Faults are static strings. */
#pragma once

#include "base/gzip.h"

typedef struct Infile Infile;

MUST_CHECK Infile *infile_open(const char *path, GError **error);
void infile_free(Infile *infile);

/* Gives fewer bytes than asked only at the end, with a fault, or before a GzipMember. */
MUST_CHECK size_t infile_read(Infile *infile, char *out, size_t bytes, const char **fault);
bool infile_has_ended(const Infile *infile);
/* How much of the file infile_read has used, from 0 to 1; 0 for a pipe. */
double infile_fraction(const Infile *infile);
/* The size on disk; 0 for a pipe. */
size_t infile_file_bytes(const Infile *infile);

/* Whether two files were opened on one file, which did not change in between. */
bool infile_is_same(const Infile *infile, const Infile *other);

bool infile_is_seekable(const Infile *infile);
/* For seekable files; thread-safe. Returns the fault, or NULL once all bytes are read. */
MUST_CHECK const char *infile_read_at(const Infile *infile, char *out, size_t bytes, size_t offset);

/* A part of a compressed file that holds whole lines and can be inflated by itself. */
typedef struct {
    size_t offset, bytes, text_bytes;
} GzipMember;

/* If such a member comes next, passes over it. */
bool infile_skip_member(Infile *infile, GzipMember *member);
/* Thread-safe. `out` has room for one byte more than the text. Gives the bytes that it wrote. */
MUST_CHECK size_t infile_inflate_member(const Infile *infile, const GzipMember *member, char *out,
                                        const char **fault);
