      - name: Install mixai
        env:
          MIXAI_PACKAGE: {{spec}}
        run: npm install --global --allow-git=all --allow-remote=all "$MIXAI_PACKAGE"
