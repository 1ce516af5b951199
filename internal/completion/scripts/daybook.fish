# Completion of daybook for fish.
function __daybook_complete
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l word (commandline --current-token --cut-at-cursor | string collect)
    set -l flag (string match --regex -- '^--[^=]*=' "$word")
    set -l found (command daybook completion fish --line="$line" 2>/dev/null)
    test "$found" = :files; and set found (__fish_complete_path (string replace --regex -- '^--[^=]*=' '' "$word"))
    string join -- \n "$flag"$found
end

complete --command daybook --no-files --arguments '(__daybook_complete)'
