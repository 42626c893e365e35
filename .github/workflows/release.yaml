# A tag such as v0.2.0 publishes the binaries, the image, and the packages for npm and PyPI.
# Run by hand on a branch, it builds and checks them and publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    uses: ./.github/workflows/test.yaml

  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the image
        run: |
          docker build --file packaging/Dockerfile --tag "hookpost:$(uname -m)" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
      - name: Start it with Compose
        working-directory: packaging
        run: |
          for role in OWNER WORKER PORTAL; do echo "${role}_PASSWORD=$(openssl rand -hex 24)"; done >.env
          echo "ENCRYPTION_KEY=$(openssl rand -base64 32)" >>.env
          trap 'docker compose logs' EXIT
          for files in compose.yaml compose.yaml:compose.outbox.yaml; do
            export COMPOSE_FILE=$files
            docker compose up --detach --build
            curl --fail --retry 30 --retry-delay 1 --retry-all-errors http://127.0.0.1:8080/readyz
            timeout 60 sh -c 'until docker compose exec -T worker hookpost doctor; do sleep 2; done'
            docker compose down --volumes
          done
      - name: Save the image, and the binary from it
        run: |
          mkdir dist
          docker save --output "dist/$(uname -m).image" "hookpost:$(uname -m)"
          docker cp "$(docker create "hookpost:$(uname -m)"):/usr/local/bin/hookpost" .
          tar -czf "dist/hookpost-linux-$(uname -m).tar.gz" hookpost LICENSE-*
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: dist

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: |
          CARGO_PROFILE_RELEASE_STRIP=symbols cargo build --locked --release --bin hookpost
          mkdir dist
          cp target/release/hookpost .
          ./hookpost --version
          tar -czf "dist/hookpost-macos-$(uname -m).tar.gz" hookpost LICENSE-*
      - uses: actions/upload-artifact@v5
        with:
          name: macos
          path: dist

  pack:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - name: Name the repository, which npm's provenance demands
        working-directory: verifier-wasm
        run: npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: |
          mkdir dist
          npm pack ./verifier-wasm --pack-destination dist
      - uses: actions/upload-artifact@v5
        with:
          name: npm
          path: dist

  pack-python:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx run build --outdir dist python
      - uses: actions/upload-artifact@v5
        with:
          name: python
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: [test, linux, macos, pack, pack-python]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Write the notes, and point packaging/ at this release
        id: prepare
        run: |
          version=${GITHUB_REF_NAME#v}
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          files=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME
          if ! grep -qxF "version = \"$version\"" Cargo.toml; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in Cargo.toml."
            exit 1
          fi
          awk -v version="$version" '/^## / { on = $2 == version; next } on' CHANGELOG.md |
            sed "s|](docs/|]($files/docs/|g" >notes.md
          sed -i "s|runbook_url: |&$files/|" packaging/monitoring/alerts.yaml
          sed -i "s|newName: .*|newName: $image|" packaging/kubernetes/kustomization.yaml
          sed -i "/^  build:/,/dockerfile:/c\\  image: $image:$version" packaging/compose.yaml
          tar -czf dist/hookpost-packaging.tar.gz --exclude='Dockerfile*' --exclude=image-root packaging
          (cd dist && sha256sum -- *gz *.whl >SHA256SUMS)
          echo "image=$image:$version" >>"$GITHUB_OUTPUT"
      - name: Push the image
        env:
          IMAGE: ${{ steps.prepare.outputs.image }}
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          for machine in x86_64 aarch64; do
            docker load --input "dist/$machine.image"
            docker tag "hookpost:$machine" "$IMAGE-$machine"
            docker push "$IMAGE-$machine"
          done
          docker buildx imagetools create --tag "$IMAGE" "$IMAGE-x86_64" "$IMAGE-aarch64"
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md dist/*gz dist/*.whl dist/SHA256SUMS

  # Last and apart, so that a refusal by npm holds nothing back, and this job can be run again alone.
  publish-npm:
    needs: [publish]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      # npm knows this workflow as the package's trusted publisher, so there is no token to keep.
      id-token: write
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v6
        with:
          name: npm
          path: dist
      - name: Publish the npm package
        run: |
          if ! npm publish ./dist/hookpost-*.tgz; then
            echo "::error::The binaries and the image are published, but npm did not take the package." \
              "Its first version must be published by hand: see Releasing in CONTRIBUTING.md."
            exit 1
          fi

  # Last and apart for the same reasons.
  publish-pypi:
    needs: [publish]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      # PyPI too knows this workflow as the package's trusted publisher.
      id-token: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: python
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
