package share

import (
	"context"

	"daybook/internal/project/memdir"
)

// The merge driver is a setting of each clone. Git's own merge follows wherever daybook gives up or is not found,
// because a driver that only fails would leave our side in the file, with no markers.
const (
	driverSection = "merge." + memdir.MergeDriver
	driverKey     = driverSection + ".driver"
	driverCommand = "daybook merge-file %P %O %A %B || git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"
)

func (s store) hasDriver(ctx context.Context) (bool, error) {
	command, err := s.project.Git(ctx, "", "config", "--local", "--get", driverKey)
	return command != "", err
}

// installDriver keeps a command that is there, since a person may have given it daybook's full path.
func (s store) installDriver(ctx context.Context) error {
	installed, err := s.hasDriver(ctx)
	if err == nil && !installed {
		_, err = s.project.Git(ctx, "", "config", "--local", driverKey, driverCommand)
	}
	return err
}

func (s store) removeDriver(ctx context.Context) error {
	installed, err := s.hasDriver(ctx)
	if installed {
		_, err = s.project.Git(ctx, "", "config", "--local", "--remove-section", driverSection)
	}
	return err
}
