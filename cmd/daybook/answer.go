package main

import (
	"io"
	"os"

	"daybook/internal/api/client"
	"daybook/internal/host/adapters"
	"daybook/internal/lib/pack"
	"daybook/internal/service"
)

// answerCmd is client.AnswerCommand.
type answerCmd struct{}

func (answerCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	var q client.Question
	if err := pack.Unmarshal(data, &q); err != nil {
		return err
	}
	data, err = pack.Marshal(service.Answer(a.ctx, service.Options{Project: p, Hosts: adapters.All()}, q))
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(data)
	return err
}
