subroutine s(a,b,n)
integer a(5:n),b(200)
do i=1,100
b(i+lbound(a,1))=b(i+5)+1
end do
end
program p
integer a(9),b(200)
b=[(i*i,i=1,200)]
call s(a,b,command_argument_count())
print *,sum(b)
end
