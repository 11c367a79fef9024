package checks

import (
	"slices"
	"strings"
)

// numbers returns those of the steps for which something holds.
func (l *line) numbers(holds func(*step) bool) (found []int) {
	for i, s := range l.steps {
		if holds(s) {
			found = append(found, i)
		}
	}
	return found
}

// speakers returns the steps that are likely to have printed a runner's lines, and then all that may have.
func (l *line) speakers(r runner, o output) (likely, possible []int) {
	runsTests := r.family != "" && !r.builds
	likely = l.numbers(func(s *step) bool {
		// A run of the tests compiles too. go test says so itself, if its end can be seen.
		compilesToo := r.builds && s.family() == r.family && (r.family != "go" || !o.hasEnd(s.view))
		isTestTask := runsTests && s.isTask() && s.mentionsTests()
		return s.speaks(r) || compilesToo || isTestTask
	})
	possible = l.numbers(func(s *step) bool { return s.isTask() || slices.Contains(likely, slices.Index(l.steps, s)) })
	// A step that writes to a file still prints its errors, and in zsh it feeds a pipe too.
	if all(likely, func(i int) bool { return l.steps[i].view.file != "" }) {
		return nil, possible
	}
	return likely, possible
}

func (l *line) reachOf(steps []int, o output) (how reach) {
	how.isMixed = len(steps) > 1
	for _, i := range steps {
		how.isFiltered = how.isFiltered || l.steps[i].view.isFiltered || l.steps[i].view.file != ""
		how.isCut = how.isCut || !o.hasEnd(l.steps[i].view)
		how.isMixed = how.isMixed || l.steps[i].isInLoop
		how.showsPasses = how.showsPasses || !l.steps[i].hidesPasses()
	}
	return how
}

// narrow returns the worlds that agree with what was printed. Output that agrees with none is from something else.
func (l *line) narrow(worlds []world, o output) []world {
	worlds = prefer(worlds, func(w world) bool { return !w.missesEcho })
	if l.showsOtherLogs() {
		return worlds
	}
	everything := withoutLabels(o.lines)
	lines := slices.DeleteFunc(slices.Clone(everything), func(text string) bool { return slices.Contains(l.ownLines, text) })
	var suspects []int
	for _, r := range runners {
		likely, possible := l.speakers(r, o)
		if len(possible) == 0 {
			continue
		}
		how := l.reachOf(firstWithAny(likely, possible), o)
		task, failed := r.failed(lines, how)
		// What the line echoes itself proves no failure, but the runner may have printed the same.
		if !failed && len(lines) < len(everything) {
			if _, mayHave := r.failed(everything, how); mayHave {
				suspects = append(suspects, firstWithAny(likely, possible)...)
			}
		}
		if failed {
			named := slices.DeleteFunc(slices.Clone(likely), func(i int) bool { return !l.steps[i].command.names(task) })
			var blamed []int
			worlds, blamed = l.blame(worlds, named, likely, possible)
			if len(blamed) == 0 && r.family != "" && !r.builds {
				worlds, blamed = l.blameTasks(worlds, likely)
			}
			suspects = append(suspects, blamed...)
			if last := slices.Max(possible); len(blamed) > 1 && l.endsWell(r, last, o, everything) {
				worlds = prefer(worlds, func(w world) bool { return !w.outcomes[last].failed })
			}
		}
	}
	for _, r := range runners {
		likely, _ := l.speakers(r, o)
		if len(likely) > 0 && all(likely, func(i int) bool { return !slices.Contains(suspects, i) }) && l.provesPass(r, likely, o, lines) {
			worlds = prefer(worlds, func(w world) bool {
				return all(likely, func(i int) bool { return !w.outcomes[i].failed }) &&
					slices.ContainsFunc(likely, func(i int) bool { return w.outcomes[i].passed || l.viaFile[i] })
			})
		}
	}
	return worlds
}

func firstWithAny(a, b []int) []int {
	if len(a) > 0 {
		return a
	}
	return b
}

// blame keeps the worlds in which a step has failed, from the first of the groups of which one can have.
func (l *line) blame(worlds []world, groups ...[]int) (kept []world, blamed []int) {
	for _, group := range groups {
		kept = keep(worlds, func(w world) bool {
			return slices.ContainsFunc(group, func(i int) bool { return w.outcomes[i].failed || l.viaFile[i] && !w.outcomes[i].ran() })
		})
		if len(kept) > 0 {
			return kept, group
		}
	}
	return worlds, nil
}

// blameTasks has one of some tasks fail although all have succeeded, as a script does that goes on after its tests have failed.
func (l *line) blameTasks(worlds []world, steps []int) (kept []world, blamed []int) {
	if !all(steps, func(i int) bool { return l.steps[i].isTask() }) {
		return worlds, nil
	}
	for _, i := range steps {
		for _, w := range keep(worlds, func(w world) bool { return w.outcomes[i].passed }) {
			w.outcomes[i].passed = false
			w.outcomes[i].failed = true
			kept = append(kept, w)
		}
	}
	if len(kept) == 0 {
		return worlds, nil
	}
	return kept, steps
}

// provesPass reports whether the output has a runner's ending for each of some steps, and would show it if one had failed.
func (l *line) provesPass(r runner, steps []int, o output, lines []string) bool {
	endings := matching(lines, r.ending)
	lacksOpening := r.opening != "" && len(matching(lines, r.opening)) < len(endings)
	if len(endings) == 0 || lacksOpening {
		return false
	}
	mayHideAMishap := false
	for _, i := range steps {
		s := l.steps[i]
		// cargo test also says that it has finished building.
		isOthersEnding := r.builds && !s.speaks(r)
		// A run that is killed between two packages looks like one that has ended.
		mayBeKilled := s.canTimeOut && r.repeats && (len(steps) > 1 || len(endings) != s.packageCount())
		// Make, mise and their like say so if a task fails. After any other, something may have failed in silence.
		isSilent := s.isTask() && !s.command.is("make", "mise", "mvn", "gradle", "pnpm")
		after := lines[endings[len(endings)-1]+1:]
		// A host trims blank lines, so head may have cut the output although it has fewer lines.
		mayHaveGoneOn := (isSilent || s.view.head > 0) && len(matching(after, trailer)) < len(after)
		mayBeCutShort := s.isTask() && s.canTimeOut
		if !o.hasEnd(s.view) || s.view.hidesErrors || isOthersEnding || mayBeKilled || mayHaveGoneOn || mayBeCutShort {
			return false
		}
		mayHideAMishap = mayHideAMishap || s.isTask() || s.isInLoop || len(steps) > 1 || r.family == "cargo"
	}
	// The tasks of one command share its ending.
	hasEnough := len(endings) >= len(steps) || all(steps, func(i int) bool { return l.steps[i].isOneOfSeveral })
	var excused []int
	if len(steps) == 1 && !l.steps[steps[0]].isInLoop {
		excused = matching(lines[:endings[len(endings)-1]], r.logged)
	}
	return hasEnough && (!mayHideAMishap || all(matching(lines, mishap), func(i int) bool { return slices.Contains(excused, i) }))
}

// endsWell reports whether the output ends with the success of its last runner, whatever those before it have printed.
func (l *line) endsWell(r runner, last int, o output, lines []string) bool {
	s := l.steps[last]
	endings := matching(lines, r.ending)
	if len(endings) == 0 || !s.speaks(r) || s.isInLoop || s.canTimeOut || l.viaFile[last] {
		return false
	}
	end := lines[endings[len(endings)-1]:]
	// jest and vitest count the files that failed on the line before.
	if !r.repeats {
		end = lines[max(endings[len(endings)-1]-1, 0):]
	}
	hasFailure := slices.ContainsFunc(runners, func(other runner) bool {
		_, failed := other.failed(end, reach{showsPasses: true})
		return failed
	})
	return !hasFailure && len(matching(end, mishap)) == 0 && l.provesPass(r, []int{last}, o, end)
}

// packageCount is how many packages a go test has, or zero if its command does not tell.
func (s *step) packageCount() int {
	targets := s.targets()
	if !s.command.is("go") || !all(targets, func(target string) bool { return isKnown(target) && !strings.ContainsAny(target, "*{") }) ||
		strings.Contains(strings.Join(targets, " "), "...") {
		return 0
	}
	return max(len(targets), 1)
}
