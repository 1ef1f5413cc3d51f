/** The libraries that shape how a project's code is written: for the web, interfaces, data and commands, in that order. */
const FRAMEWORKS =
  `next nuxt @sveltejs/kit astro @remix-run/react @tanstack/react-start gatsby @nestjs/core express fastify hono koa
  django fastapi flask litestar sanic tornado streamlit gradio axum actix-web rocket warp tonic
  gin-gonic/gin labstack/echo gofiber/fiber go-chi/chi gorilla/mux google.golang.org/grpc 99designs/gqlgen
  react react-native expo vue svelte @angular/core solid-js preact lit electron tauri @tauri-apps/api ink textual
  leptos yew dioxus bevy ratatui charmbracelet/bubbletea charm.land/bubbletea wailsapp/wails tailwindcss
  @trpc/server @apollo/server @modelcontextprotocol/sdk langchain langgraph torch tensorflow jax celery tokio
  @prisma/client drizzle-orm typeorm sequelize mongoose kysely sqlalchemy sqlmodel pydantic sqlx diesel sea-orm gorm.io/gorm entgo.io/ent
  spf13/cobra urfave/cli clap typer click commander yargs clipanion @oclif/core`.split(/\s+/);

/** A framework's place in that list, or -1 for any other library. */
export const frameworkRank = (name: string): number =>
  FRAMEWORKS.indexOf(name.toLowerCase().replace(/^github\.com\/|\/v\d+$/g, ''));
