package checks

import "slices"

// These bound the work for any command line. One that needs more gets no verdict.
const (
	maxSteps      = 12
	maxStatements = 500
	maxWork       = 50_000
)

// A world is one way in which a command line can have gone so far.
type world struct {
	shell
	// failed is set if the last status is not zero.
	failed bool
	// strayed is set once the line has entered a folder that is not there now.
	strayed bool
	// missesEcho is set once the line has printed something that is not in the output.
	missesEcho bool
	outcomes   [maxSteps]outcome
}

// A shell is the state that a subshell does not hand back.
type shell struct {
	// dir and previous are the folders of `pwd` and `cd -`. stack has those of `pushd`, each after a line break.
	dir, previous, stack string
	pipefail, errexit    bool
	// hasExited and leavesLoop skip what follows.
	hasExited, leavesLoop bool
}

// An outcome is how a step went. In a loop it can both pass and fail.
type outcome struct {
	passed, failed bool
	dir            string
}

func (o outcome) ran() bool { return o.passed || o.failed }

func (w world) ending(failed bool) world {
	w.failed = failed
	return w
}

// An action is a part of a command line. It returns the worlds that can follow from one.
type action func(world) []world

func succeed(w world) []world { return []world{w.ending(false)} }

func fail(w world) []world { return []world{w.ending(true)} }

func either(w world) []world { return []world{w.ending(false), w.ending(true)} }

func nothing(w world) []world { return []world{w} }

// each does an action in those of the worlds in which the shell goes on.
func (l *line) each(worlds []world, do action) (next []world) {
	seen := map[world]bool{}
	for _, w := range worlds {
		if l.work > maxWork {
			return nil
		}
		results := []world{w}
		if !w.hasExited && !w.leavesLoop {
			results = do(w)
		}
		l.work += len(results)
		if len(worlds) == 1 {
			return results
		}
		for _, result := range results {
			if !seen[result] {
				seen[result] = true
				next = append(next, result)
			}
		}
	}
	return next
}

func (l *line) sequence(actions ...action) action {
	return func(w world) []world {
		worlds := []world{w}
		for _, do := range actions {
			worlds = l.each(worlds, do)
		}
		return worlds
	}
}

// branch chooses an action by the last status.
func branch(onSuccess, onFailure action) action {
	return func(w world) []world {
		if w.failed {
			return onFailure(w)
		}
		return onSuccess(w)
	}
}

func oneOf(actions ...action) action {
	return func(w world) (worlds []world) {
		for _, do := range actions {
			worlds = append(worlds, do(w)...)
		}
		return worlds
	}
}

func change(edit func(*world)) action {
	return func(w world) []world {
		edit(&w)
		return []world{w}
	}
}

// afterwards edits the worlds that an action leads to, also those in which the shell has stopped.
func afterwards(do action, edit func(before world, after *world)) action {
	return func(w world) []world {
		worlds := do(w)
		for i := range worlds {
			edit(w, &worlds[i])
		}
		return worlds
	}
}

func subshell(do action) action {
	return afterwards(do, func(before world, after *world) { after.shell = before.shell })
}

// mayExit follows `set -e`. Whether that ends the shell depends on the shell and on how the host has called it, so both count.
func mayExit(w world) []world {
	if !w.failed || !w.errexit {
		return nothing(w)
	}
	exited := w
	exited.hasExited = true
	return []world{w, exited}
}

// loop runs a body once or twice, which is enough for each step in it to pass, to fail, or to do both.
func (l *line) loop(body action) action {
	round := afterwards(body, func(_ world, after *world) { after.leavesLoop = false })
	return l.sequence(round, oneOf(nothing, round))
}

// pipe runs two commands side by side.
func (l *line) pipe(left, right action) action {
	// zsh runs the last command in the shell itself, and bash does not.
	last := oneOf(subshell(right), right)
	return l.sequence(subshell(left), afterwards(last, func(before world, after *world) {
		if before.pipefail && before.failed {
			after.failed = true
		}
	}))
}

// keep returns the worlds in which something holds.
func keep(worlds []world, holds func(world) bool) []world {
	return slices.DeleteFunc(slices.Clone(worlds), func(w world) bool { return !holds(w) })
}

// prefer is keep, unless that leaves no world.
func prefer(worlds []world, holds func(world) bool) []world {
	if kept := keep(worlds, holds); len(kept) > 0 {
		return kept
	}
	return worlds
}
