//go:build unix

package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"time"
)

// remoteWindows follows a window through a real sshd on loopback.
func remoteWindows(r rig) {
	ssh, found := r.sshTo("there")
	if !found {
		log.Print("Skipping the remote: it needs OpenSSH's server and client.")
		return
	}
	window := r.idleProcess()
	shows := func(want string) {
		for start := time.Now(); !strings.Contains(r.output("here", "topicline-statusline"), want); time.Sleep(5 * time.Millisecond) {
			if time.Since(start) > time.Minute {
				log.Panicf("the line never had %s", want)
			}
		}
	}
	// The cost of a remote is what it adds to a watcher that runs anyway.
	idleShare := func(home string) float64 {
		const idle = time.Minute
		cpu := func() (total time.Duration) {
			for _, pid := range r.residents("TOPICLINE_HOME=" + filepath.Join(r.dir, home)) {
				total += cpuTime(pid)
			}
			return total
		}
		before := cpu()
		time.Sleep(idle)
		return 100 * float64(cpu()-before) / float64(idle)
	}
	r.tell("there", window, prompted)
	for home, settings := range map[string]string{"here": "line = ['agents']\nremotes.devbox = " + ssh, "alone": ""} {
		check(os.MkdirAll(filepath.Join(r.dir, home, "windows"), 0o700))
		check(os.WriteFile(filepath.Join(r.dir, home, "config.toml"), []byte(settings), 0o600))
		server := r.command(home, "topicline-mcp")
		must(server.StdinPipe())
		check(server.Start())
		r.running.Go(func() { _ = server.Wait() })
	}
	shows("1 working")
	var times []time.Duration
	for range 50 {
		for _, step := range [][2]string{{stopped("Which one?"), "? devbox:"}, {prompted, "1 working"}} {
			time.Sleep(200 * time.Millisecond)
			start := time.Now()
			r.tell("there", window, step[0])
			shows(step[1])
			times = append(times, time.Since(start))
		}
	}
	fmt.Printf("| From a hook on a remote to the changed line here (target 1 s) | %s |\n", spread(times))
	time.Sleep(15 * time.Second)
	alone, there := make(chan float64), make(chan float64)
	go func() { alone <- idleShare("alone") }()
	go func() { there <- idleShare("there") }()
	here := idleShare("here")
	watcher := <-alone
	fmt.Printf("| An idle remote (target 0.1%%) | it adds %.3f%% of a core here, ssh included, and %.3f%% there, "+
		"to the %.3f%% that each machine's watcher takes without it |\n", here-watcher, <-there-watcher, watcher)
}

// sshTo starts a server whose sessions have a home of the rig, and returns the command that reaches it, as TOML.
func (r rig) sshTo(home string) (command string, found bool) {
	const sshd = "/usr/sbin/sshd"
	client, err := exec.LookPath("ssh")
	if _, missing := os.Stat(sshd); err != nil || missing != nil {
		return "", false
	}
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	port := free.Addr().(*net.TCPAddr).Port
	free.Close()
	file := func(name, text string) string {
		check(os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600))
		return filepath.Join(r.dir, name)
	}
	key := filepath.Join(r.dir, "key")
	check(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	_ = os.MkdirAll("/run/sshd", 0o755) // Only root needs it.
	env := strings.Join(append(r.command(home, "").Env, "PATH="+filepath.Join(*prefix, "bin")), `" "`)
	server := exec.CommandContext(r.ctx, sshd, "-D", "-f", file("sshd.conf",
		fmt.Sprintf("ListenAddress 127.0.0.1:%d\nHostKey %s\nAuthorizedKeysFile %[2]s.pub\n"+
			"PidFile none\nStrictModes no\nSetEnv \"%s\"\n", port, key, env)))
	check(server.Start())
	r.running.Go(func() { _ = server.Wait() })
	known := file("known_hosts", fmt.Sprintf("[127.0.0.1]:%d %s", port, must(os.ReadFile(key+".pub"))))
	settings := file("ssh.conf",
		fmt.Sprintf("Port %d\nUser %s\nIdentityFile %s\nUserKnownHostsFile %s\n", port, must(user.Current()).Username, key, known))
	return fmt.Sprintf("[%q, '-F', %q, '127.0.0.1']", client, settings), true
}
