# Writes a .cfg into `folder` for each line of views.txt, and prints its name and the line.

function add(key, value) { lines = lines key " " value "\n" }

# "3 5, 2" gives "{ 2, { 2 3 5, 1 2 } }".
function parameter_list(text,    count, parts, words, i, list) {
    count = split(text, parts, ", ")
    for (i = 1; i <= count; i++)
        list = list (i > 1 ? ", " : "") split(parts[i], words, " ") " " parts[i]
    return "{ " count ", { " list " } }"
}

function set_function(where, value,    parts, words, is_filter) {
    split(value, parts, " @ ")
    is_filter = where ~ /_(obj|msg)$|^evt_/
    add(where ~ /compose/ ? "window_compose_functions" : "window_selected_functions",
        "{ 1, { {" where ", " parts[1] "} } }")
    if (2 in parts && is_filter)
        add("window_filter_module", where " " split(parts[2], words, " ") " " parts[2])
    else if (2 in parts)
        add("window_semantic_module", where " " parts[1] " " parameter_list(parts[2]))
}

function start_window(number, is_derived) {
    add("< NEW DISPLAYING WINDOW", "w" number " >")
    add("window_name", "w" number)
    add("window_type", is_derived ? "composed" : "single")
    add("window_id", number)
}

function write_section(text, number,    count, settings, i, key, value, is_histogram) {
    is_histogram = text ~ /Statistic: /
    if (is_histogram)
        text = "ControlWindow: 1 | DataWindow: " smaller(2, number - 1) " | Accumulator: Semantic | " \
            "AnalysisLimits: " (zoomed ? "Allwindow" : "Alltrace") " | " text
    else
        text = "units: " (zoomed ? "Microseconds" : "Nanoseconds") " | " text \
            (text ~ /evt_type|operation/ ? "" : " | evt_type: All") \
            " | begin_time_relative: " (zoomed ? 0.3 : 0) \
            " | end_time_relative: " (zoomed ? 0.75 : 1)
    if (is_histogram)
        add("< NEW ANALYZER2D >\nAnalyzer2D.Name:", "h")
    else
        start_window(number, text ~ /operation: /)
    count = split(text, settings, / \| /)
    for (i = 1; i <= count; i++) {
        key = value = settings[i]
        sub(/: .*/, "", key)
        sub(/^[^:]*: /, "", value)
        if (is_histogram)
            add((key ~ /\./ ? "" : "Analyzer2D.") key ":", value)
        else if (key ~ /^(workload|appl|task|thread|system|node|cpu)$|compose|_(obj|msg)$|^evt_/)
            set_function(key, value)
        else
            add("window_" key, value)
    }
}

function smaller(a, b) { return a < b ? a : b }

/^[A-Z]+ = / { abbreviations[$1] = substr($0, length($1) + 4) }

/^[^#]/ && !/^[A-Z]+ = / {
    view = $0
    for (name in abbreviations)
        gsub("\\$" name, abbreviations[name], view)
    count = split(view, sections, / ; /)
    lines = ""
    for (i = 1; i <= count; i++)
        write_section(sections[i], i)
    name = sprintf("v%03d", NR)
    printf "#ParaverCFG\nConfigFile.Version: 3.4\nConfigFile.NumWindows: %d\n%s", \
        count - (view ~ /Statistic: /), lines >(folder "/" name ".cfg")
    close(folder "/" name ".cfg")
    print name, $0
}
