package checks

import (
	"slices"
)

// A verdict is what one command line has shown of one check in one project. Without passes or failures, the check may have run.
type verdict struct {
	check, project   string
	passes, failures []extent
	// status is the exit status, if that alone shows the failure.
	status int
}

// judge returns the verdicts on a run. The host has named a folder, which is in the window's own project.
func judge(r Run, hostFolder, own string, checks map[string][]string) (verdicts []verdict) {
	if len(r.Command) > maxCommandBytes || !mayHaveCheck(r.Command, checks) {
		return nil
	}
	if r.PowerShell {
		r = fromPowerShell(r)
	}
	l := readLine(r.Command, checks)
	if l == nil {
		return nil
	}
	// From 129 on, a signal has ended the command.
	wasKilled := r.Status > 128 && r.Status < 160
	o := readOutput(r.Output, r.Unfinished || wasKilled)
	l.complaints = complaintsIn(o.lines)
	if !r.PowerShell {
		l.findEchoes(o)
	}
	worlds := l.worlds(r.StartFolder, hostFolder)
	if l.work > maxWork {
		return nil
	}
	// The shell gives 126 or 127 for a program that it could not start.
	saysNeverRan := r.Status > 0 && len(matching(o.lines, neverRan)) > 0
	wasNotFound := r.Status == 126 || r.Status == 127 || saysNeverRan
	if r.Status != Unknown && !o.isUnfinished && !wasNotFound && !l.hidesStatus {
		worlds = prefer(worlds, func(w world) bool { return w.failed == (r.Status != 0) })
	}
	byStatus := l.verdicts(worlds, o, own)
	verdicts = l.verdicts(l.narrow(worlds, o), o, own)
	for i, v := range verdicts {
		if slices.ContainsFunc(byStatus, func(b verdict) bool { return b.check == v.check && b.project == v.project && len(b.failures) > 0 }) {
			verdicts[i].status = max(r.Status, 0)
		}
	}
	return verdicts
}

// verdicts has one for each check and project that any of the worlds has a run of.
func (l *line) verdicts(worlds []world, o output, own string) (found []verdict) {
	// A step has a project only if all the worlds in which it has run agree.
	projects := make([]string, len(l.steps))
	dirs := make([][]string, len(l.steps))
	for i, s := range l.steps {
		var places []string
		for _, w := range worlds {
			if dir := w.outcomes[i].dir; s.check != "" && w.outcomes[i].ran() && !slices.Contains(dirs[i], dir) {
				dirs[i] = append(dirs[i], dir)
				places = append(places, l.placeOf(s, dir, own))
			}
		}
		if len(slices.Compact(places)) == 1 {
			projects[i] = places[0]
		}
	}
	for i, s := range l.steps {
		isDone := slices.ContainsFunc(found, func(v verdict) bool { return v.check == s.check && v.project == projects[i] })
		if projects[i] == "" || isDone {
			continue
		}
		var runs []stepRun
		mayHaveFailedHere := false
		for j, other := range l.steps {
			if other.check == s.check && projects[j] == projects[i] {
				runs = append(runs, other.runIn(j, dirs[j], o))
			} else if other.check == s.check && projects[j] == "" {
				mayHaveFailedHere = mayHaveFailedHere || slices.ContainsFunc(worlds, func(w world) bool { return w.outcomes[j].failed })
			}
		}
		v := verdict{check: s.check, project: projects[i]}
		v.passes, v.failures = agreed(worlds, runs)
		if mayHaveFailedHere {
			v.passes = nil
		}
		found = append(found, v)
	}
	return found
}

// A stepRun is a step of a check, with its number in the line.
type stepRun struct {
	number int
	// least is what its pass has covered, and most what its failure may be in. They differ if its folder is not certain.
	least, most []extent
}

func (s *step) runIn(number int, dirs []string, o output) stepRun {
	r := stepRun{number: number}
	// A folder that is not there is the less likely reading of where the line began.
	if existing := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !isFolder(dir) }); len(existing) > 0 {
		dirs = existing
	}
	for _, dir := range dirs {
		r.most = append(r.most, s.extent(dir))
	}
	least := s.extent(slices.MaxFunc(dirs, func(a, b string) int { return len(a) - len(b) }))
	if s.isTask() && s.mentionsTests() {
		lines := withoutLabels(o.lines)
		failing := printed(func(each runner) bool {
			_, failed := each.failed(lines, reach{})
			return failed
		})
		for i := range r.most {
			r.most[i].Printed = failing
		}
		if o.hasAll(s.view) {
			least.Printed = printed(func(each runner) bool { return each.ranSomething(lines) })
		}
	}
	foundNothing := !s.hasOption("-bench") && s.ranNothing(o)
	// npm says nothing if the script is missing.
	mayBeMissing := s.hasOption("--if-present") && !slices.ContainsFunc(runners, func(each runner) bool { return each.ranSomething(o.lines) })
	if !picksNothing(s.args) && !foundNothing && !mayBeMissing && !s.isOnOtherCode {
		r.least = []extent{least}
	}
	return r
}

// ranNothing reports whether the step says that it had no test to run. A task says so through the runners that it starts.
func (s *step) ranNothing(o output) bool {
	isTestTask := s.isTask() && s.mentionsTests()
	saysSo := slices.ContainsFunc(runners, func(r runner) bool {
		isOwn := isTestTask || r.family != "" && s.speaks(r)
		// The packages that tail has left out may have had tests.
		isSeen := o.hasAll(s.view) || !r.repeats && o.hasEnd(s.view)
		return isOwn && isSeen && r.ranNothing(o.lines)
	})
	if !saysSo || !isTestTask {
		return saysSo
	}
	lines := withoutLabels(o.lines)
	return !slices.ContainsFunc(runners, func(r runner) bool { return !r.builds && r.ranSomething(lines) })
}

// agreed returns the passes that all the worlds have, and their failures if each has one. A failure counts for nothing if
// a later step has made it good in all of them.
func agreed(worlds []world, runs []stepRun) (passes, failures []extent) {
	var standing []stepRun
	for _, w := range worlds {
		var open []stepRun
		for _, r := range runs {
			if w.outcomes[r.number].failed {
				open = append(open, r)
			} else if w.outcomes[r.number].passed {
				open = slices.DeleteFunc(open, func(earlier stepRun) bool { return len(unmended(earlier.most, r.least...)) == 0 })
			}
		}
		for _, r := range open {
			if !slices.ContainsFunc(standing, func(known stepRun) bool { return known.number == r.number }) {
				standing = append(standing, r)
			}
		}
	}
	hasFailure := func(w world) bool {
		return slices.ContainsFunc(runs, func(r stepRun) bool { return w.outcomes[r.number].failed })
	}
	if len(standing) > 0 && !all(worlds, hasFailure) {
		return nil, nil
	}
	for _, r := range standing {
		failures = append(failures, r.most...)
	}
	for _, r := range runs {
		if all(worlds, func(w world) bool { return w.outcomes[r.number].passed && !w.outcomes[r.number].failed }) {
			passes = append(passes, r.least...)
		}
	}
	return passes, failures
}
