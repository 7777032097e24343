// "Show State Machine": the server's Markdown for the function at the cursor, in a preview beside the editor.

import * as vscode from "vscode";

import type { Server } from "./server";

const PAGE = vscode.Uri.from({ scheme: "suspendlint", path: "/State machine.md" });

export class StateMachineView implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private markdown = "";
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, this);

  constructor(private readonly server: Server) {}

  async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      return;
    }
    const markdown = await this.server.execute("suspendlint.stateMachine", editor.document, editor.selection.active);
    if (typeof markdown !== "string") {
      void vscode.window.showInformationMessage("Put the cursor in a suspend function to see its state machine.");
      return;
    }
    this.markdown = markdown;
    this.changes.fire(PAGE);
    await vscode.commands.executeCommand("markdown.showPreviewToSide", PAGE);
  }

  provideTextDocumentContent(): string {
    return this.markdown;
  }

  dispose(): void {
    this.registration.dispose();
    this.changes.dispose();
  }
}
