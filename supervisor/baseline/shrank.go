package baseline

// Shrank reports whether the second text of a baseline accepts no finding that the first did not.
func Shrank(before, after []byte) (bool, error) {
	old, err := parse(before, false)
	if err != nil {
		return false, err
	}
	now, err := parse(after, false)
	if err != nil {
		return false, err
	}
	for file, d := range now {
		for rule, e := range d {
			if was := old[file][rule]; len(e.marks) > len(was.marks) || e.flags != was.flags {
				return false, nil
			}
		}
	}
	return true, nil
}
