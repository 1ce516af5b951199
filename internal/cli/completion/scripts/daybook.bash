# Completion of daybook for bash 3.2 and later.
_daybook() {
	local word
	COMPREPLY=()
	while IFS=$'\t' read -r word _; do
		[[ $word == :files ]] && return
		[[ $word ]] && COMPREPLY+=("$word")
	done <<<"$(command daybook completion bash --line="${COMP_LINE:0:COMP_POINT}" 2>/dev/null)"
	compopt +o default 2>/dev/null || true # bash 3.2 cannot, and offers files when nothing else fits
}
complete -o default -F _daybook daybook
