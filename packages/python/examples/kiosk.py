"""Fits a sheet and holds a conversation with it: python kiosk.py questions.csv [directory.csv]"""

import sys

import hcnn


def main(sheet: str, *tables: str) -> None:
    model = hcnn.fit(sheet, tables=tables).export()
    visitor = model.conversation()
    for line in sys.stdin:
        reply = visitor.ask(line.rstrip("\n"))
        print(reply.text)
        if reply.understood:
            print(f"  answering: {reply.understood}")
        for number, choice in enumerate(reply.choices, 1):
            print(f"  {number}. {choice.question}")


if __name__ == "__main__":
    main(*sys.argv[1:])
