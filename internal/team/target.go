package team

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/config"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/jsondoc"
	"daybook/internal/project"
)

const maxReplicas = 5

// name matches a team or a member, each of which is one token of a subject.
var name = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)

// A target is kept in the user's own configuration, under the id of the device that joined. So it moves
// with a repository, and no repository can bring one along.
type target api.Target

func targetPath(device events.ID) string {
	return filepath.Join(filepath.Dir(project.UserConfig()), "teams", device.String()+".json")
}

func readTarget(device events.ID) (t target, err error) {
	data, err := os.ReadFile(targetPath(device))
	if err != nil {
		return t, err
	}
	members, err := jsondoc.Parse(data)
	if err == nil {
		err = json.Unmarshal(jsondoc.Object(members), &t)
	}
	if err == nil {
		err = t.tidy()
	}
	if err != nil {
		return t, fmt.Errorf("%s: %w", targetPath(device), err)
	}
	return t, nil
}

func (t *target) write(device events.ID) error {
	data, err := jsondoc.Format(t)
	if err != nil {
		return err
	}
	return durable.WriteFile(targetPath(device), data, 0o600)
}

// tidy checks the target, and puts its names and categories into their standard form.
func (t *target) tidy() error {
	t.Team, t.Member = strings.ToLower(t.Team), strings.ToLower(t.Member)
	const want = "should be 1 to 40 of a-z, 0-9, - and _"
	switch {
	case !name.MatchString(t.Team):
		return errors.New("--team " + want)
	case !name.MatchString(t.Member):
		return errors.New("--member " + want)
	case t.Replicas < 0 || t.Replicas > maxReplicas:
		return fmt.Errorf("--replicas should be from 1 to %d", maxReplicas)
	}
	chosen := config.SharedByDefault()
	for _, c := range t.Categories {
		category, err := events.ParseCategory(string(c))
		if err != nil {
			return err
		}
		chosen = append(chosen, category)
	}
	t.Categories = slices.DeleteFunc(events.Categories(), func(c events.Category) bool { return !slices.Contains(chosen, c) })
	_, _, err := t.servers()
	return err
}

func (t *target) shares(category events.Category) bool {
	return slices.Contains(t.Categories, category)
}

// servers splits the URLs into what may be shown, and the user or token that they name.
func (t *target) servers() (addresses string, login *url.Userinfo, err error) {
	var all []string
	for address := range strings.SplitSeq(t.URL, ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		u, err := url.Parse(address) // its error would quote a password
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return "", nil, errors.New("the URL should be like tls://nats.example.com:4222, with commas between several")
		}
		if u.User != nil {
			login, u.User = u.User, nil
		}
		all = append(all, u.String())
	}
	return strings.Join(all, ","), login, nil
}

func (t *target) streamName() string { return "DAYBOOK_" + t.Team }

// notifySubject is the subject on which devices say that they have pushed. The stream does not store it.
func (t *target) notifySubject() string { return "daybook." + t.Team }

// subjects matches the subject of every device.
func (t *target) subjects() string { return t.notifySubject() + ".*.*" }

// subject names the member before the device, so that a server can confine each user to their own.
func (t *target) subject(device events.ID) string {
	return t.notifySubject() + "." + t.Member + "." + device.String()
}

// sender returns the member that a subject names.
func sender(subject string) (member string, err error) {
	tokens := strings.Split(subject, ".")
	if len(tokens) != 4 || !name.MatchString(tokens[2]) {
		return "unknown", errors.New("its subject names no member")
	}
	return tokens[2], nil
}
