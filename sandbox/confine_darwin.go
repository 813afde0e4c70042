package sandbox

import "errors"

func canConfine() error { return errors.New("confinement needs Landlock, which only Linux has") }

func confine(_, _ []string) error { return nil }
