// Package hubtest runs a team's NATS servers on loopback, for tests and benchmarks. Each is a process of
// its own, so that it can be killed, and ends with the program that started it.
package hubtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

const (
	configVariable = "DAYBOOK_TEST_HUB"
	startTimeout   = 2 * time.Minute
)

// Main turns this process into a server if Start has started it, and else returns. A program that calls
// Start must call Main first.
func Main() {
	config := os.Getenv(configVariable)
	if config == "" {
		return
	}
	options, err := server.ProcessConfigFile(config)
	var node *server.Server
	if err == nil {
		node, err = server.NewServer(options)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	node.Start()
	go func() {
		for !node.ReadyForConnections(time.Second) || !node.JetStreamIsCurrent() {
			time.Sleep(10 * time.Millisecond)
		}
		fmt.Print("ready")
		os.Stdout.Close()
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

// A Hub is one server, or a cluster.
type Hub []*Node

// A Node is one server.
type Node struct {
	Name    string
	Address string // for clients
	Store   string // JetStream's directory

	config string
	cmd    *exec.Cmd
	ready  io.Reader
}

// Start starts n servers with their files in dir, and returns once JetStream is ready. config is added to
// the configuration of each.
func Start(dir string, n int, config string) (Hub, error) {
	addresses, err := freeAddresses(2 * n)
	if err != nil {
		return nil, err
	}
	hub, routes := make(Hub, n), addresses[n:]
	for i := range hub {
		name := fmt.Sprint("node", i)
		node := &Node{Name: name, Address: addresses[i], Store: filepath.Join(dir, name), config: filepath.Join(dir, name+".conf")}
		text := fmt.Sprintf("%s\nserver_name: %s\nlisten: %q\njetstream { store_dir: %q }\n", config, name, node.Address, node.Store)
		if n > 1 { // clients are not told of other nodes, so that a test can cut them off
			text += fmt.Sprintf("cluster { name: hub, listen: %q, no_advertise: true, routes: [\"nats://%s\"] }\n",
				routes[i], strings.Join(routes, `", "nats://`))
		}
		hub[i] = node
		if err == nil {
			err = os.WriteFile(node.config, []byte(text), 0o600)
		}
	}
	if err != nil {
		return nil, err
	}
	return hub, hub.Revive()
}

func freeAddresses(n int) (addresses []string, err error) {
	for range n {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer l.Close()
		addresses = append(addresses, l.Addr().String())
	}
	return addresses, nil
}

// URL names every node.
func (h Hub) URL() string {
	urls := make([]string, len(h))
	for i, node := range h {
		urls[i] = "nats://" + node.Address
	}
	return strings.Join(urls, ",")
}

// Revive starts the nodes that are not running, and waits until they are ready.
func (h Hub) Revive() error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	down := slices.DeleteFunc(slices.Clone(h), func(n *Node) bool { return n.cmd != nil })
	for _, node := range down {
		if err := node.start(); err != nil {
			return err
		}
		process := node.cmd.Process
		defer context.AfterFunc(ctx, func() { _ = process.Kill() })()
	}
	for _, node := range down {
		if said, _ := io.ReadAll(node.ready); len(said) == 0 {
			return fmt.Errorf("%s did not become ready", node.Name)
		}
	}
	return nil
}

func (n *Node) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	cmd.Env, cmd.Dir, cmd.Stderr = []string{configVariable + "=" + n.config}, filepath.Dir(n.config), os.Stderr
	_, inErr := cmd.StdinPipe()
	n.ready, err = cmd.StdoutPipe()
	if err = errors.Join(inErr, err); err == nil {
		err = cmd.Start()
	}
	if err == nil {
		n.cmd = cmd
	}
	return err
}

// Kill ends the node without warning.
func (n *Node) Kill() {
	if n.cmd != nil {
		_ = n.cmd.Process.Kill()
		_ = n.cmd.Wait()
		n.cmd = nil
	}
}

// Kill ends every node.
func (h Hub) Kill() {
	for _, node := range h {
		node.Kill()
	}
}
