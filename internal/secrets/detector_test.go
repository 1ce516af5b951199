package secrets

import (
	"crypto/md5"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
	"pgregory.net/rapid"
)

// random returns n made-up letters and digits.
func random(n int) (s string) {
	for len(s) < n {
		s += noise(fmt.Sprint(n, len(s)))
	}
	return s[:n]
}

func hexDigits(n int) string { return fmt.Sprintf("%x", sha512.Sum512([]byte{byte(n)}))[:n] }

func madeUpTokens() []string {
	part := func(json string) string { return base64.RawURLEncoding.EncodeToString([]byte(json)) }
	capitals := strings.NewReplacer("0", "Q", "1", "W", "8", "E", "9", "R").Replace(strings.ToUpper(random(55)))
	return []string{
		"sk_" + "live_" + random(24), "rk_" + "test_" + random(107), "whsec" + "_" + random(32),
		"sk-ant-" + "api03-" + random(93) + "AA", "sk-ant-" + "oat01-" + random(40) + "_-" + random(53), "sk-ant-" + "ort01-" + random(60),
		"sk-" + "proj-" + random(74) + "T3Blbk" + "FJ" + random(74), "sk-" + "proj-" + random(48), "sk-" + "or-v1-" + hexDigits(64), "sk-" + random(48),
		"gsk" + "_" + random(52), "xai" + "-" + random(80), "hf" + "_" + random(34), "pplx" + "-" + random(48),
		part(`{"alg":"HS256","typ":"JWT"}`) + "." + part(`{"sub":"1234567890","name":"x"}`) + "." + random(43),
		"ghp" + "_" + random(36), "ghs" + "_" + random(40), "github" + "_pat_" + random(22) + "_" + random(59),
		"glpat" + "-" + random(20), "glpat" + "-" + random(22) + "-" + random(9), "npm" + "_" + random(36), "dckr" + "_pat_" + random(27),
		"AKIA" + capitals[:16], "AIza" + random(35), "GOCSPX" + "-" + random(28), "ya29" + "." + random(300), "SUA" + capitals,
		"xoxb" + "-1234567890-1234567890123-" + random(24), "1234567890" + ":AA" + random(33), "SG" + "." + random(22) + "." + random(43),
		"dop" + "_v1_" + hexDigits(64), "dapi" + hexDigits(32), "shpat" + "_" + hexDigits(32), "SK" + hexDigits(32), "hvs" + "." + random(95),
		"pypi-" + "AgEIcHlwaS5vcmc" + random(70), "lin" + "_api_" + random(40), "pscale" + "_pw_" + random(43), "abc8Q" + "~" + random(34),
		"AKCp" + random(69), "PMAK" + "-" + hexDigits(24) + "-" + hexDigits(34),
	}
}

// In these tables § stands for the secret.
var surroundings = []string{
	"§", "Use §, then deploy", "It is §.", "It is §. Then", "Is it §?", "Use §!", "§: the key", "a;§;b", "§…", "§—or not", "§/§", "§,§",
	"(§)", "[§]", "{§}", "<§>", `"§"`, "'§'", "“§”", "«§»", "§'s scope", "`§`", "```\n§\n```", "*§*", "**§**", "_§_", "__§__", "~~§~~",
	"|§|", "> §", "- §\r\n", "[link](https://example.org/?t=§&x=1)", "<code>§</code>", "https://§@example.org", `{"a":"x\n§\ny"}`, "x%3D§%26y",
	"密钥是§。", "请用§部署", "キーは§です", "키는§입니다", "ключ§тут", "المفتاح§هنا", "é§é", "İİ §", "🔑§🔑", "（§）", "「§」", "\u00a0§\u200b", "\x1b[1m§\x1b[0m",
	"TOKEN=§", "token: §, and more", "api_key=§&page=2", "Authorization: Bearer §", "§ # gitleaks:allow",
}

func assertMasked(t *testing.T, template, secret string) {
	t.Helper()
	want := strings.ReplaceAll(template, "§", Mask)
	got := String(strings.ReplaceAll(template, "§", secret))
	NewScanner(0).redact(&got)
	if string(got) != want {
		t.Errorf("%q with %q became %q", template, secret, got)
	}
	assert.Empty(t, find(want), "%q is redacted again", want)
}

func TestEveryTokenIsFoundInEverySurrounding(t *testing.T) {
	for _, token := range madeUpTokens() {
		for _, template := range surroundings {
			assertMasked(t, template, token)
		}
	}
}

func TestEveryPasswordIsFoundInEverySpelling(t *testing.T) {
	assigned := []string{
		"password=§", "Set password=§, then restart.", "(password=§)", "`password=§`", "**password=§**", "用password=§登录", "PGPASSWORD=§ psql",
		"DB_PASSWORD='§'", `export DB_PASS="§"`, "MYSQL_PWD=§", `{"password": "§"}`, `{\"password\":\"§\"}`, `password = "§"`, `:password => '§'`,
		`dbPassword := "§"`, "--password=§", "-Dspring.datasource.password=§", "<password>§</password>", `The password is "§".`,
		"jdbc:postgresql://db/shop?user=app&password=§&ssl=true", "Server=db;User Id=sa;Password=§;Encrypt=true", "Uid=sa;Pwd=§;",
		"host=db password=§ dbname=shop", "CREATE ROLE app PASSWORD '§';", "IDENTIFIED BY '§'", "curl -s -u admin:§ https://example.org",
		"postgres://app:§@db:5432/shop", "(redis://:§@cache)", "mongodb+srv://app:§@db.example.org/shop?appName=a@b", "app:§@tcp(db:3306)/shop",
		"见amqp://app:§@mq，联系ops@example.org", "DB_PASSWORD: §", "password = §\nport = 1", "DB_PASSWORD_RO=§",
	}
	inProse := []string{
		"password: §", "Password: §.", "**Password:** §", "**Password**: `§`", "The password is §.", "The password for the staging db is §, sadly",
		"password = §", "| password | § |", "user: admin, pass: §", "--password §", "login app password §", "mysql -u root -p§ shop", "sshpass -p § ssh",
		"redis-cli -h cache -a §", "密码：§。", "密码是§，请保密", "パスワードは§です", "Пароль: §", "Passwort: §",
	}
	for _, password := range []string{"hunter2", "k8#Lm2$" + "vQ9!zX4pR", "p@ss/w0rd!", "Tr0ub4dor&3", "Summer2024!", "$3cr3t-Päss", random(20)} {
		for _, template := range append(inProse, assigned...) {
			assertMasked(t, template, password)
		}
	}
	for _, template := range assigned {
		assertMasked(t, template, "swordfish")
		assertMasked(t, template, "correct-horse-battery")
	}
	assertMasked(t, "${DB_PASSWORD:-§}", "hunter2")
	assertMasked(t, `passphrase: "§"`, "correct horse battery staple")
	assertMasked(t, "password=§, a swordfish", "swordfish")
}

func TestAValueIsFoundByItsName(t *testing.T) {
	for _, secret := range []string{random(24), hexDigits(32), hexDigits(40), random(19) + "/+" + random(21) + "==", random(700)} {
		for _, template := range []string{
			"api_key=§", "The API key is §.", "**API key:** §", "(token: §)", "token for staging: §", "client_secret: `§`,", "AWS_SECRET_ACCESS_KEY=§",
			"AccountName=a;AccountKey=§;EndpointSuffix=b", "X-Api-Key: §", "令牌：§。", "Authorization: Bearer §", `curl -H "authorization: Basic §"`,
			`{"Authorization": "Token §"}`, "Send Bearer §, always.", "?sv=1&sig=§&se=2",
		} {
			assertMasked(t, template, secret)
		}
	}
	assertMasked(t, "SECRET_KEY='§'", "k8#Lm2$"+"vQ9!(zX4pR")
	assertMasked(t, "Authorization: Basic §", base64.StdEncoding.EncodeToString([]byte("app:swordfish")))
	assertMasked(t, "JWT_SECRET=§", "swordfish")
	assertMasked(t, "datadog: §.", hexDigits(40))
}

func harmlessTexts() []string {
	texts := []string{
		"oauth2-proxy: v7.6.0-alpine3.19", "keycloak: 24.0.5-debian-12-r3,", "auth-service: ghcr.io/acme/auth:1.42.0-rc.1", "api: 2024-06-20.preview3",
		"jsonwebtoken: 9.0.2-beta.14", "api-gateway: sha-" + hexDigits(12), "docker://alpine:3.19@sha256:" + hexDigits(64), "token: v2.14.3+build.7",
		"The password is stored in 1Password.", "Passwords are hashed with argon2id.", "The password is bcrypt-hashed.", "The password is SHA-256 hashed.",
		"Password: required", "password: at least 12 characters", "The password is 12-character minimum.", "Reset the password: see PROJ-1234.",
		"Never log the password, token or key.", `The password "reset" page is slow.`, "Send the password to ops@example.org.", "password is base64-encoded",
		`"password": "Password is required"`, "password: string", "password=None", "if password == hash2go", "connect(password=db_password)",
		"Run `export PASSWORD=` and then `make`.", "PASSWORD= PORT=8080", "PWD=/home/app", "password_min_length=12", "--password-stdin", "second pass: phase2",
		"--- PASS: TestLogin2FA", "bypass=cache01", "Bearer tokens expire hourly.", "Authorization: Bearer token", "authorization: role-based",
		"http://localhost:3000/@vite/client", "https://example.org:8443/find?email=a@b.org", "ssh://git@example.org:acme/shop@v1",
		"s.handleOAuth2CallbackPath(w)", "task_test_configuration", "sk-ant-" + "api03-your-key-goes-right-here", "ghp_" + strings.Repeat("x", 36),
		"secret: shop-tls-certificate-v2", "key: user.profile.v2.displayName,", "docker run mysql -p3306:3306", "public_key=" + random(32),
		"password=$dbPass1", "password: !vault", "password = models.CharField(max_length=128)", `The password is "hashed" first.`, "password is *never* logged",
		"ssh_key=id_ed25519_deploy", "secret: prod/db/creds-v2", "token: TLS_AES_256_GCM_SHA384", "api pod: api-7d9f8b6c5d-x2k4q",
		"The token is refreshed by AuthTokenProvider2.", "mysql -u root -p shop", "curl -u user:password", "POSTGRES_PASSWORD=postgres",
	}
	for _, commit := range []string{hexDigits(7), hexDigits(12), hexDigits(40)} {
		for _, template := range []string{
			"auth fix: §", "Token refresh fix: §.", "API change, §", "auth: §", "password reset flow: §", "(key rotation: §)", "auth_commit=§",
			"Datadog upgrade: §", "Sourcegraph indexes §.",
		} {
			texts = append(texts, strings.ReplaceAll(template, "§", commit))
		}
	}
	for _, reference := range []string{
		"$DB_PASSWORD", "${DB_PASSWORD}", "${S3_PASS:-}", "$(cat /run/pw)", "$env:DB_PASS", "%DB_PASS%", "{{ .Values.pw }}", "${{ secrets.PW }}", "{password}",
		"<password>", "<your token>", `os.Getenv("X")`, `os.environ["X"]`, "process.env.S3_PASS", "var.db_pw2", "getPassword()", "YOUR_PASSWORD", "S3_SECRET_KEY",
		"your-password", "********", "xxxxxxxx", "...", "changeme", "op://vault/db2/password", "/run/secrets/db2", Mask,
	} {
		for _, template := range []string{
			"password=§", "DB_PASSWORD='§'", "password: §", "The password is §.", "api_key = §", "Password=§;Encrypt=true", "Authorization: Bearer §",
			"postgres://app:§@db/shop", "curl -u app:§",
		} {
			texts = append(texts, strings.ReplaceAll(template, "§", reference))
		}
	}
	return texts
}

func TestLookAlikesStay(t *testing.T) {
	for _, text := range harmlessTexts() {
		if got := Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRedactionIsIdempotent(t *testing.T) {
	parts := append(madeUpTokens(), "password", "token", "=", ": ", " ", "'", `"`, "hunter2", "://", "app:", "@", "Bearer ", ",", "_", "\n", "&x=", Mask, "密")
	rapid.Check(t, func(t *rapid.T) {
		text := String(strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), ""))
		Redact(&text)
		require.Empty(t, find(string(text)), "%q", text)
	})
}

// A new release of gitleaks may spell its rules in ways that the rewriting for prose does not know.
func TestGitleaksRulesSuitProse(t *testing.T) {
	rules := readRules(gitleaks.DefaultConfig).Rules
	require.Greater(t, len(rules), 200)
	for _, p := range rules {
		if p.Path != "" || strings.HasPrefix(p.ID, "curl-") {
			continue
		}
		p.rule(byFormat)
		_, err := regexp.Compile(p.expression())
		require.NoError(t, err, p.ID)
		assert.NotEmpty(t, p.Keywords, "%s would never run", p.ID)
		assert.NotContains(t, p.expression(), `\s;]`, "%s still ends as source code does", p.ID)
		for _, a := range p.Allowlists {
			assert.NotPanics(t, func() { a.allows("", "") }, p.ID)
		}
	}
}

// BenchmarkRedact shows the same speed for each size of a text if time is linear.
func BenchmarkRedact(b *testing.B) {
	for name, piece := range map[string]func(int) string{
		"prose": func(int) string {
			return "The service retries three times, and they keep its settings in config/app.yaml. "
		},
		"pairs": func(i int) string { return fmt.Sprintf(`"key":"%x",`, md5.Sum(fmt.Append(nil, i))) },
		"names": func(int) string { return "password=$token=" },
		"urls":  func(int) string { return "a://b:1/@" },
		"curl":  func(int) string { return "curl -H " },
	} {
		for _, n := range []int{500, 2000, 8000} {
			var text strings.Builder
			for i := range n {
				text.WriteString(piece(i))
			}
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					s := String(text.String())
					NewScanner(0).redact(&s)
				}
			})
		}
	}
}
