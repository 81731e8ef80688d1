! An ELSE IF, ELSE or ELSEWHERE must not keep the name of a construct that has gone, or that a copy has renamed.
subroutine choose(n, a, b, loud)
  implicit none
  integer :: n, k, j, a(n), b(n)
  logical :: loud
  do k = 1, n
    first: if (loud) then
      print *, k
    else if (a(k) > 8) then first
      b(k) = 4
    else if (a(k) > 3) then first
      b(k) = 2
    else first
      b(k) = 1
    end if first
    second: if (a(k) > 7) then
      j = 1
    else if (a(k) > 3) then second
      j = 2
    else second
      j = 3
    end if second
    third: where (a(k:k) > 7)
      a(k:k) = j
    elsewhere (a(k:k) > 3) third
      a(k:k) = 2*j
    elsewhere third
      a(k:k) = 3*j
    end where third
  end do
end subroutine

program p
  implicit none
  integer :: k, a(40), b(40)
  a = [(mod(7*k, 13), k = 1, 40)]
  call choose(40 + command_argument_count(), a, b, command_argument_count() > 0)
  print *, a, b
end program
