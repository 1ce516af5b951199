// Package embedding groups the packages that turn text into vectors on the user's own machine, so that recall can
// match a prompt by its meaning. Package minilm runs the model, and package modelcache fetches and keeps its file.
package embedding
