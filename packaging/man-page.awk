# Turns help texts into roff. The overview comes first; "@command NAME" starts the text of a subcommand.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    while (match(text, /`[^`]*`/))
        text = substr(text, 1, RSTART - 1) "\\fB" substr(text, RSTART + 1, RLENGTH - 2) "\\fP" substr(text, RSTART + RLENGTH)
    return "\\&" text
}

# Ends a block of another kind, and starts one of this kind.
function enter(kind) {
    if (kind != block && block == "literal")
        print ".EE"
    if (kind != block && kind == "literal")
        print ".PP\n.EX"
    if (kind != block && kind == "text")
        print ".PP"
    block = kind
}

BEGIN {
    print ".TH SWINGLE 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\nswingle \\- run many small, irregular tasks inside one resident GPU kernel\n.SH SYNOPSIS"
}

/^@command / {
    enter("")
    print (command == "" ? ".SH THE COMMANDS IN DETAIL\n" : "") ".SS swingle " $2
    command = $2
    next
}

/^$/ {
    enter("")
    if (!described++)
        print ".SH DESCRIPTION"
    next
}

# Subcommands repeat the overview's options and notes.
command == "" { in_overview[$0] = 1 }
command != "" && ($0 in in_overview) && !/^ +swingle / { next }

/^[A-Z][^.]*:$/ && command == "" {
    enter("")
    print ".SH " toupper(substr($0, 1, length($0) - 1))
    next
}

/^Exit status: / && command == "" {
    enter("")
    print ".SH EXIT STATUS"
    sub(/^Exit status: /, "")
}

/^(Usage:|Example:)? +swingle / {
    enter("literal")
    sub(/^(Usage:|Example:)? +/, "")
    print escaped($0)
    next
}

# A term, and after a gap its meaning, which may go on in the lines below.
/^  [^ ]/ {
    enter("term")
    sub(/^ +/, "")
    gap = index($0 "  ", "  ")
    print ".TP\n\\fB" escaped(substr($0, 1, gap - 1)) "\\fP"
    $0 = " " substr($0, gap)
}

{
    if (!/^ / || block != "term")
        enter("text")
    sub(/^ +/, "")
    if ($0 != "")
        print escaped($0)
}

END { enter("") }
