# Turns mpi_calls.def, gomp_calls.def and routines.txt into the recorder's table of routines and its
# entry points. See preload/routines.h.

function precision_of(prefix) {
    return prefix in precisions ? precisions[prefix] : "-"
}

function add_routine(name, description, forwarder,    count, form, i, symbol) {
    table = table sprintf("    {\"%s\", \"%s\", \"%s\"},\n", name, forms, description)
    count = split(forms, form, " ")
    for (i = 1; i <= count; i++) {
        symbol = form[i]
        sub(/%/, name, symbol)
        printf "ENTRY_POINT(%s, %d, %s)\n", symbol, routine_count * FORMS_MAX + i - 1, forwarder
    }
    routine_count++
}

BEGIN {
    FORMS_MAX = 8
    FEW_WORDS = 16
    count = split("s s is s ds s sds s fftwf_ s sfftw_ s d d id d fftw_ d dfftw_ d " \
                  "c c sc c ic c cs c z z dz z iz z zd z", pair, " ")
    for (i = 1; i < count; i += 2)
        precisions[pair[i]] = pair[i + 1]
    print "/* Made by routines.awk. */\n#include \"record/preload/routines.h\"\n"
}

FILENAME ~ /\.def$/ {
    if (split($0, field, /[(,]/) > 2 && field[1] == "MPI_CALL" && mpi == "yes") {
        forms = "MPI_% PMPI_%" (large == "yes" ? " MPI_%_c PMPI_%_c" : "")
        add_routine(field[2], "MPI", "forward_mpi")
    }
    if (field[1] == "GOMP_CALL") {
        first_gomp = gomp_count++ ? first_gomp : routine_count
        forms = "%"
        add_routine(field[2], "OpenMP", field[3] ~ /parallel$|parallel_start|task/ ? \
                    "forward_gomp_function" : "forward_gomp")
    }
    next
}

/^#/ || NF == 0 { next }

/^\[/ {
    library = substr($1, 2)
    level = substr($2, 1, 1)
    forms = substr($0, index($0, "]") + 2)
    next
}

{
    arguments = ""
    words = NF - 3
    for (i = 4; i <= NF; i++) {
        arguments = arguments " " $i
        words += $i ~ /:c$/
    }
    forwarder = "forward_" (library == "LAPACK" || words > FEW_WORDS ? "many" : "few") \
                ($3 == "real" ? "_real" : "_word")
    count = split($1, prefix, ",")
    for (p = 1; p <= count; p++) {
        name = prefix[p] $2
        add_routine(name, library " " level " " precision_of(prefix[p]) " " $2 " " \
                    (library == "CBLAS" ? "cblas_" : "") name " " $3 arguments, forwarder)
    }
}

END {
    printf "\n_Static_assert(FORMS_MAX == %d && FEW_WORDS == %d && ROUTINES_MAX >= %d, \"\");\n",
           FORMS_MAX, FEW_WORDS, routine_count
    printf "\nconst int first_gomp_routine = %d;\n", first_gomp
    printf "\nconst Routine routines[] = {\n%s};\n", table
}
