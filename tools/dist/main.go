// Command dist builds the release archives and their checksums. "make dist" runs it in the checkout.
//
// The same commit, version and Go toolchain give the same bytes.
package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/mod/semver"

	"daybook/internal/lib/version"
)

const (
	outDir    = "dist"
	checksums = "checksums.txt"
)

type release struct {
	Platforms []string `arg:"" enum:"linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64" help:"What to build for."`
	Version   string   `help:"The release's number. Without one, the build is named by its commit's time."`
	Committed int64    `help:"The commit's time, in Unix seconds."`
	LDFlags   string   `name:"ldflags" help:"The linker's flags, which stamp those two in."`
}

func main() {
	var r release
	parsed := kong.Parse(&r, kong.Name("dist"))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	parsed.FatalIfErrorf(r.build(ctx))
}

// build replaces the output folder. The checksums come last, so a folder that has them is complete.
func (r release) build(ctx context.Context) error {
	number := version.Version{Release: r.Version, Committed: r.Committed}.String()
	if semver.Canonical("v"+number) != "v"+number {
		return fmt.Errorf("VERSION is %q; give one such as 1.2.3 or 1.2.3-rc.1", r.Version)
	}
	common, err := commonFiles()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(outDir); err != nil {
		return err
	}
	if err := os.Mkdir(outDir, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range r.Platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		binaries, err := r.compile(ctx, goos, goarch)
		if err != nil {
			return fmt.Errorf("build for %s: %w", platform, err)
		}
		a := archive{fmt.Sprintf("daybook_%s_%s_%s", number, goos, goarch), time.Unix(r.Committed, 0).UTC(), append(binaries, common...)}
		name, pack := a.folder+".tar.gz", a.tarGz
		if goos == "windows" {
			name, pack = a.folder+".zip", a.zip
		}
		data, err := pack()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(outDir, name), data, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(outDir, name))
	}
	return os.WriteFile(filepath.Join(outDir, checksums), sums, 0o644)
}

func (r release) compile(ctx context.Context, goos, goarch string) ([]file, error) {
	dir, err := os.MkdirTemp("", "daybook-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a leftover in the temporary directory spoils no release
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags", r.LDFlags, "-o", dir, "./cmd/...")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return readFiles(os.DirFS(dir), 0o755, "*")
}
