// Hits that the user has marked as right or wrong, which the search then takes as examples.

import { Button, CloseButton, Group } from "@mantine/core";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import type { JSX } from "react";
import { Vector3 } from "three";
import type { SimilarHit } from "../api/types";
import { placeFromText, placeToText, type Place } from "../app/places";
import { useUrlState } from "../app/urlState";
import { roundPoint } from "../viewer3d/view";

const MAX_EXAMPLES = 16;
const KINDS = [
  { name: "like", button: "More like this", label: "Like", Icon: ThumbsUp },
  { name: "unlike", button: "Fewer like this", label: "Unlike", Icon: ThumbsDown },
];

export function placeOfHit({ object, center, radius }: SimilarHit): Place {
  const at = [roundPoint(new Vector3(...center), radius)];
  return { name: `object:${object}`, at, radius: Number(radius.toPrecision(3)) };
}

export function ExampleButtons({ hit }: { hit: SimilarHit }): JSX.Element[] {
  const { params, push } = useUrlState();
  return KINDS.map(({ name, button, Icon }) => (
    <Button
      key={name}
      size="xs"
      variant="default"
      leftSection={<Icon size={14} />}
      disabled={params.getAll(name).length >= MAX_EXAMPLES}
      onClick={() =>
        push({ [name]: [...params.getAll(name), placeToText(placeOfHit(hit))], hit: null })
      }
    >
      {button}
    </Button>
  ));
}

export function Examples(): JSX.Element | null {
  const { params, push } = useUrlState();
  const chips = KINDS.flatMap(({ name, label, Icon }) =>
    params.getAll(name).map((text, index, all) => {
      const said = `${label} a place on ${placeFromText(text).name.replace(/^object:/, "")}`;
      return (
        <span key={`${name} ${index}`} className="condition">
          <span className="wrapping">
            <Icon size={13} /> {said}
          </span>
          <CloseButton
            aria-label={`Remove: ${said}`}
            onClick={() => push({ [name]: all.filter((_, i) => i !== index), hit: null })}
          />
        </span>
      );
    }),
  );
  if (chips.length === 0) return null;
  return (
    <Group gap={6} role="group" aria-label="Examples">
      {chips}
    </Group>
  );
}
